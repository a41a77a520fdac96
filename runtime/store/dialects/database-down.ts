/** Its message is safe to show to anyone: it names no host, user or password. */
export class DatabaseDown extends Error {}

/** Each is tried on an error's code and its message: mysql2 has one code for all of TLS, and PgBouncer one for all. */
const CAUSES: readonly (readonly [RegExp, string])[] = [
  [/does not match certificate's altnames/, "its TLS certificate is not for the host in the URL"],
  [/certificate (has expired|is not yet valid)/, "its TLS certificate has expired, or is not valid yet"],
  [
    /self.signed certificate|unable to (verify the first|get (local )?issuer) certificate|certificate signature failure/,
    "its TLS certificate is not signed by a trusted CA. For a private CA, give its file in the URL, " +
      "as sslrootcert=FILE for PostgreSQL or ssl-ca=FILE for MySQL",
  ],
  [/^HANDSHAKE_NO_SSL_SUPPORT |does not support SSL/, "it does not offer TLS, which the URL asks for"],
  [
    /^(PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED|ER_SECURE_TRANSPORT_REQUIRED) /,
    "it needs TLS, so add ?ssl-mode=VERIFY_IDENTITY to the URL",
  ],
  [/^08P01 SSL required/, "it needs TLS, so add ?sslmode=verify-full to the URL"],
  [
    /^28000 .*pg_hba.*no encryption/,
    "its pg_hba.conf does not let this user in from here without TLS, which ?sslmode=verify-full turns on",
  ],
  [/^28000 .*client certificate|alert certificate required/, "it needs a client certificate in the URL"],
  [/^(HANDSHAKE_SSL_ERROR |ERR_SSL_)/, "the TLS handshake failed"],
  [
    /^(28000|28P01|ER_ACCESS_DENIED_ERROR) |^08P01 .*(authentication failed|no such user)/,
    "it refused the user name or password",
  ],
  [/^ER_DBACCESS_DENIED_ERROR /, "this user may not use it"],
  [/^(3D000|ER_BAD_DB_ERROR) |^08P01 no such database/, "there is no database of that name, so create it first"],
  [/^(ENOENT|SQLITE_CANTOPEN) /, "there is no such file, or it cannot be opened"],
  [/^SQLITE_(NOTADB|CORRUPT)/, "its file is not a SQLite database, or is damaged"],
];

/** Why a database will not take this URL, if that is what the error says. */
export function causeOfRefusal(error: unknown): string | undefined {
  const { code, message } = error as { code?: string; message?: string };
  return CAUSES.find(([signs]) => signs.test(`${code} ${message}`))?.[1];
}

export function down(error: unknown): DatabaseDown {
  const { code = "no answer", message } = error as { code?: string; message?: string };
  if (/^25P0[34] |disconnected by the server because of inactivity/.test(`${code} ${message}`))
    return new DatabaseDown("The database ended this write at its time limit.");
  const cause = causeOfRefusal(error) ?? code;
  return new DatabaseDown(`The database cannot be reached: ${cause}. Check --database and its server.`);
}
