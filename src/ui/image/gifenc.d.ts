// The library ships no types. This is the part of it that forage uses.
declare module "gifenc" {
  interface FrameOptions {
    /** Red, green and blue for each colour. The first frame's serves all. */
    palette?: number[][] | undefined;
    /** In milliseconds. */
    delay: number;
    transparent: boolean;
    transparentIndex: number;
    dispose: number;
    colorDepth: number;
  }
  interface Encoder {
    writeFrame(pixels: Uint8Array, width: number, height: number, options: FrameOptions): void;
    finish(): void;
    bytes(): Uint8Array;
  }
  const library: { GIFEncoder(): Encoder };
  export default library;
}
