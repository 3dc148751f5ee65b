// Between paths and `file:` URLs.
return {
  fileURL: (path) => `file://${encodeURI(path).replace(/[?#~]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`)}`,
  fileURLToPath(url) {
    const match = /^file:\/\/(\/[^?#]*)/.exec(/^file:\/\/\/(?!.*\/\.)[\w/.@-]*$/.test(url) ? url : new URL(url).href);
    if (!match) throw host.newBuiltinError("TypeError", "The URL must be of scheme file");
    if (/%2f/i.test(match[1])) throw host.newBuiltinError("TypeError", "File URL path must not include encoded / characters");
    return decodeURIComponent(match[1]);
  },
};
