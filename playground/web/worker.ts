// Gets the compiled module first, and then passes each request through it.

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  respond(): number;
  buffer(): number;
}

let library: Exports;

self.onmessage = ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data !== "string") {
    library = new WebAssembly.Instance(data).exports as unknown as Exports;
    return;
  }
  // Addresses come back signed, and each call may move the memory.
  const bytes = (start: number, length: number) => new Uint8Array(library.memory.buffer, start >>> 0, length >>> 0);
  const request = new TextEncoder().encode(data);
  bytes(library.reserve(request.length), request.length).set(request);
  const length = library.respond();
  postMessage(new TextDecoder().decode(bytes(library.buffer(), length)));
};
