/** Scenes and recordings on disk: `worldfork/node`. */
export { type FileSink, fileSink, fileSource } from "./runs/files.node.js";
export { type LoadFileOptions, loadSceneFile } from "./scene-files.node.js";
