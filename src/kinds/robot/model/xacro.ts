/** Xacro is ROS's macro language for XML. It runs Python, so the user has to expand it. */
import { type Element, elementsOf, ModelFault } from "./element.js";

export const xacroFault = (element: Element): ModelFault =>
  new ModelFault(
    element,
    'this is xacro; run "xacro FILE > robot.urdf" first (from ROS, or "pip install xacro"), and load that',
  );

export function refuseXacro(root: Element): void {
  const macro = elementsOf(root).find(({ tag }) => tag.startsWith("xacro:"));
  if (macro) throw xacroFault(macro);
}
