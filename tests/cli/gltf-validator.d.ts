// The package has no types of its own.
declare module "gltf-validator" {
  interface Options {
    maxIssues: number;
    externalResourceFunction: (uri: string) => Promise<Uint8Array>;
  }
  interface Report {
    issues: { messages: { code: string; severity: number; pointer?: string }[] };
  }
  export function validateBytes(data: Uint8Array, options: Options): Promise<Report>;
}
