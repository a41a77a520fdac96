import { FieldError } from "toolwright/runtime";
import { FeedError } from "../feed/feed-error.js";

/** What a form's page says of a feed or a file that was refused. Any other error stays as it is. */
export function refusal(field: string, error: unknown): unknown {
  return error instanceof FeedError ? new FieldError(field, error.message) : error;
}
