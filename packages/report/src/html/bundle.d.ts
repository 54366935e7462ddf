/** The folder ../../page, bundled for the browser by tools/report-page.js. */
declare module 'rigcal:report-page' {
  export const script: string;
  export const style: string;
}
