/** The screens that the Lab is designed for, and what a person would find wrong on them. */

const SCREENS = {
  laptop: { width: 1366, height: 650, touch: false },
  tablet: { width: 834, height: 1112, touch: true },
  phone: { width: 360, height: 640, touch: true },
};

const sessions = new WeakMap();

/** Turns the page into another screen, without a reload. */
export async function useScreen({ page }, name) {
  const { touch, ...size } = SCREENS[name];
  if (!sessions.has(page)) sessions.set(page, await page.context().newCDPSession(page));
  await sessions.get(page).send("Emulation.setTouchEmulationEnabled", { enabled: touch });
  await page.setViewportSize(size);
  // One frame for the media queries and the layout, and one for all that observes sizes.
  await page.evaluate(async () => {
    for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
  });
}

/** The status bar has "Segments" and "Triangles" only after this. */
export async function showDrawFigures(lab) {
  await lab.tab("View");
  await lab.field("Drawing figures").check();
  await lab.tab("Setup");
}

/** Runs in the page: the subject's centre in the page, and its radius. */
export function findSubject() {
  const canvas = document.querySelector("main canvas");
  const [{ x, y }, subject] = [canvas.getBoundingClientRect(), canvas.findSubject()];
  return subject && { x: x + subject.x, y: y + subject.y, radius: subject.radius };
}

/** Runs in the page: all that hides a part of the subject. */
export function findCovers({ x, y, radius }) {
  const canvas = document.querySelector("main canvas");
  const { left, right, top, bottom } = canvas.getBoundingClientRect();
  if (Math.min(x - left, right - x, y - top, bottom - y) < radius) return ["the picture's edge"];
  const covers = [...document.querySelectorAll("main *:not(.stage-sign)")].filter((element) => {
    const isPainted = getComputedStyle(element).backgroundColor !== "rgba(0, 0, 0, 0)";
    if (!isPainted || !element.checkVisibility() || element.contains(canvas)) return false;
    const box = element.getBoundingClientRect();
    const gap = (low, at, high) => Math.max(0, low - at, at - high);
    return Math.hypot(gap(box.left, x, box.right), gap(box.top, y, box.bottom)) < radius;
  });
  return covers.map((element) => element.textContent || element.className);
}

/** Runs in the page: each text that is partly hidden, where no scrolling would show it. */
export function findCutText() {
  function isCut(box, parent, [low, high], overflow) {
    for (let element = parent; element; element = element.parentElement) {
      const style = getComputedStyle(element);
      if (style.clipPath !== "none" || /auto|scroll/.test(style[overflow])) return false;
      const limit = element.getBoundingClientRect();
      const spills = box[low] < limit[low] - 2 || box[high] > limit[high] + 2;
      // A button clips nothing, but its label must not run out of it.
      if (spills && (style[overflow] !== "visible" || element.matches("button"))) return true;
      if (element.matches("dialog")) return false;
    }
    return false;
  }
  const cut = [];
  const root = document.querySelector("dialog") ?? document.body;
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    const { data, parentElement: parent } = texts.currentNode;
    if (!data.trim() || !parent.checkVisibility() || parent.matches("option")) continue;
    range.selectNode(texts.currentNode);
    const box = range.getBoundingClientRect();
    const across = isCut(box, parent, ["left", "right"], "overflowX");
    if (across || isCut(box, parent, ["top", "bottom"], "overflowY")) cut.push(data);
  }
  const pen = document.createElement("canvas").getContext("2d");
  for (const list of root.querySelectorAll("select")) {
    const { fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(list);
    const text = list.selectedOptions[0]?.text ?? "";
    pen.font = `${fontSize} ${fontFamily}`;
    const room =
      list.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight);
    if (list.checkVisibility() && pen.measureText(text).width > room + 1) cut.push(text);
  }
  return cut;
}

/** Runs in the page: the controls that a finger would miss. A switch reaches beyond its box. */
export function findSmallTargets() {
  const root = document.querySelector("dialog") ?? document.body;
  const controls = root.querySelectorAll("button, select, summary, input:not([role=switch])");
  return [...controls]
    .filter((control) => {
      const { width, height } = control.getBoundingClientRect();
      return control.checkVisibility() && Math.min(width, height) < 36;
    })
    .map((control) => control.ariaLabel ?? control.textContent);
}
