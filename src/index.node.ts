/** Scenes and recordings on disk: `worldfork/node`. */
export { renderToFile } from "./runs/export/render-file.node.js";
export { type FileSink, fileSink, fileSource } from "./runs/files.node.js";
export { type LoadFileOptions, loadSceneFile } from "./scene-files.node.js";
