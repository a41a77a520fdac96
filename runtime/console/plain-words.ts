import type { ErrorCode } from "../base/tool-error.js";

/** For each code, and for a call that never ended: its word, and what to say of a message that has no translation. */
export const CODES: Readonly<Record<ErrorCode | "unfinished", readonly [word: string, general: string]>> = {
  invalid_arguments: ["Invalid input", "What was entered cannot be used."],
  forbidden: ["No permission", "This is not allowed."],
  not_found: ["Not found", "That could not be found."],
  conflict: ["Conflict", "This conflicts with what is there now."],
  unauthorized: ["Not identified", "The server could not tell who is asking."],
  disabled: ["Turned off", "Access is turned off."],
  locked: ["Locked", "The vault is locked."],
  approval_pending: ["Awaiting approval", "This client is not approved yet."],
  rate_limited: ["Too frequent", "Too many calls."],
  unavailable: ["Unavailable", "This cannot be done just now."],
  internal: ["Server error", "The server failed. Its log has the cause."],
  unfinished: ["Unfinished", "The call began, and has not been seen to end."],
};

/**
 * Sentences for a model or a terminal, as a person in the console should hear them. Advice that only those can follow
 * becomes nothing. What fills `{detail}` is shown apart, as a technical detail.
 */
export const FOR_PEOPLE: Readonly<Record<string, string>> = {
  "You lack {cell}.": "This needs the permission “{cell}”.",
  "The switch {switch} is off.": "The switch “{switch}” is off.",
  "The rule {rule} does not allow this call, because of {field}.":
    "The rule {rule} does not allow this value of {field}.",
  "A person must confirm this call {where}. Then send the same call again. The owner can also run: {command}":
    "A person must confirm this call.",
  "A person must confirm this call {where}.": "A person must confirm this call.",
  "Then send the same call again.": "",
  "The owner can also run: {command}": "",
  "Do not repeat it.": "",
  "Call again without it.": "",
  "Ask the owner to allow it.": "The owner can allow it.",
  "There is no {record} with that {key}. List or search to find one.":
    "There is no such {record}. It may have been deleted.",
  "The recycle bin has no {record} with that id.": "That {record} is no longer in the recycle bin.",
  "There is already a {record} with that {key}. Choose another.": "That {record} already exists.",
  "There is no account {name}. Add it with: {command}": "There is no account {name}.",
  "There is no cell {name}. The cells are: {command}": "There is no such permission.",
  "There is no role {name}. The roles are: {names}.": "There is no role {name}.",
  "There is no switch {name}. This server's switches: {names}.": "There is no switch {name}.",
  "There is no such client. To list them, run: {command}": "There is no such client.",
  "A client's id is 12 hexadecimal digits.": "There is no such client.",
  "There is no such token. `token list` shows their ids.": "There is no such token.",
  "A token's id is a UUID, which `token list` shows.": "There is no such token.",
  "The spec has no defaultRole, so give --role.": "Choose a role.",
  "This client is {status}. First run: {command}": "This client is not approved. Approve it first.",
  "The client whose cells were to be carried over is not an approved one.":
    "The earlier client is no longer approved, so its permissions cannot be carried over.",
  "There is no password to lock with. First run: {command}": "There is no password to lock with. Set one first.",
  "This works only on the embedded store. With --database, use the database's own tools for encryption and backup.":
    "This cannot be done on a database server.",
  "Send a valid token as `Authorization: Bearer TOKEN`.": "No valid token was sent.",
  "Sign in, and send your credentials with each request.": "No valid credentials were sent.",
  "MCP access is turned off.": "Access is turned off.",
  "Give the one that `enable` printed, with --token or in {name}.": "",
  "The owner can run: {command}": "",
  "To allow it, the owner can run: {command}": "",
  "To allow it, they can run: {command}": "",
  "The owner has not approved this client yet. Ask them to run: {command}": "This client is not approved yet.",
  "while the vault was locked.": "The vault was locked, so no more was recorded.",
  "The database cannot be reached: {detail}.": "The database cannot be reached.",
  "For a private CA, give its file in the URL, {advice}.": "",

  "{field}: is not a known name ({hint}).": "There is no argument {field}.",
  '{field}: must match pattern "{pattern}".': "{field}: is not in the form that it needs.",
  "{field}: must have the format {format}.": "{field}: is not in the form that it needs.",
  "{field}: must be equal to constant.": "{field}: is not in the form that it needs.",
  "{field}: must fit one of its forms.": "{field}: is not in the form that it needs.",
  "{field}: takes too long to check against the {rule}, so send less text.": "{field}: is too long to check.",
  "{field}: must be a number that can be kept exactly (where text is allowed, send it as text).":
    "{field}: has more digits than can be kept.",
  "{field}: must not hold NUL or a lone surrogate.": "{field}: holds a character that cannot be stored.",
  "{field}: must not hold NUL or a lone surrogate, or be nested more than {n} levels deep.":
    "{field}: holds a character that cannot be stored, or is nested too deeply.",
  "{field}: must be the {key} of an existing {record}.": "{field}: must be an existing {record}.",
  "{field}: is a stored secret, which this {cause} would unmask. Send a new value along with it.":
    "{field}: is a secret, which this change would uncover. It needs a new value too.",
  "{field}: **** keeps a stored value, but there is {none}. Send the real {value}.":
    "{field}: is masked, and there is no stored value to keep.",
  "{field}: **** could stand for more than one stored value, or for one that another **** keeps. Send the real {value}.":
    "{field}: is masked, and it is not clear which stored value it stands for.",
  "cursor: must be the nextCursor of an earlier call with the same filters. Leave it out to start again.":
    "That page of the list is no longer there. Start from its first page.",
};
