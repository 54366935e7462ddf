/** Gives Jest a shader's text as the default export, as the build does. */
export default { process: (source) => ({ code: `export default ${JSON.stringify(source)};` }) };
