/** What opens the page anew. The server gives it to each script. */
declare const OPEN_COMMAND: string;
