/** The entry point of `worldfork/spatial`. Import maps name this file, so it stays where it is. */
export * from "../kinds/spatial/index.js";
