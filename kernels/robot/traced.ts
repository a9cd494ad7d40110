/** What src/kinds/robot/compiled/task/frame.ts traces for each scene. Each works on one thread's workspace. */
import { Group } from "../wide/group";

export declare function resume(group: Group): void;
export declare function advance(group: Group): void;
export declare function show(group: Group): void;
export declare function settle(group: Group): void;
export declare function sense(group: Group): void;
export declare function locate(group: Group): void;
