/** For programs that import `worldfork/spatial` by its path, such as through a page's import map. */
export * from "../kinds/spatial/index.js";
