/** The only import of xmldom's code. `scripts/bundle-xml.js` puts that code in this module's place. */
export { DOMParser } from "@xmldom/xmldom";
