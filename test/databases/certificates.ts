import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

/** Makes a private CA in `folder`, and with it a certificate for `localhost` and `127.0.0.1`. Returns their paths. */
export async function makeCertificates(folder: string) {
  const make = (name: string, more: string) => {
    const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} ${more}`;
    const files = ["-keyout", `${name}.key`, "-out", `${name}.pem`];
    return promisify(execFile)("openssl", [...words.split(" "), ...files], { cwd: folder });
  };
  await make("ca", "-addext keyUsage=keyCertSign");
  await make(
    "server",
    "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost,IP:127.0.0.1",
  );
  return { ca: join(folder, "ca.pem"), cert: join(folder, "server.pem"), key: join(folder, "server.key") };
}

export type Certificates = Awaited<ReturnType<typeof makeCertificates>>;
