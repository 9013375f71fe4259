// What opens the page anew. The server passes it to the function that the build makes of each script.

declare const openCommand: string;

export const OPEN_COMMAND = openCommand;
