import type { Static } from "typebox/type";
import * as Type from "typebox/type";
import { DURATION, either, fieldsSpec, flag, keys, MODULE, NAME, RECORD_NAME, setOf, text } from "./building-blocks.js";
import { labelSpec } from "./label-spec.js";
import { TABLE_NAME } from "./source-spec.js";

export const RecordSpec = keys(
  "A kind of thing that the server stores.",
  {
    description: text("What the record is, for those who read the spec."),
    label: labelSpec("one row"),
    plural: labelSpec("a list of rows, if that is not the label's regular plural"),
    fields: fieldsSpec("The record's fields, by name. A ? after a name makes the field optional.", 1),
    owned: flag("Each row belongs to one account, and no other can tell that it exists."),
    softDelete: either(
      "Makes delete move a row to the recycle bin.",
      Type.Boolean(),
      keys("A recycle bin that empties itself.", { keep: text("How long the bin keeps a row.", DURATION) }),
    ),
    unique: setOf(
      "Sets of fields in which no two live rows agree, as in [[company, name]].",
      setOf("The fields of one set.", text("A field."), 1),
      1,
    ),
    titleField: text("The field that names a row in lists, hits and the audit log. Default: title."),
    hooks: text("A file whose function may change or refuse each write.", MODULE),
    key: either(
      "The name of the id, as an argument and in results. A table may have a list of fields, or none. Default: id.",
      text("", NAME),
      setOf("", text("A field.", NAME), 1),
    ),
    plainId: flag("Declares the id as a plain string, and not as a UUID."),
    renamedFrom: text("The record's former name, whose stored data it keeps.", RECORD_NAME),
    source: text("The source that has the table. Default: the server's own store."),
    table: text("An existing table or view, which is neither made nor changed.", TABLE_NAME),
    ownerField: text("The column of that table which holds the account. It makes the record owned.", NAME),
  },
  ["fields"],
);
export type RecordSpec = Static<typeof RecordSpec>;
