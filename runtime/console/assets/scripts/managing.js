// What the pages that manage the server ask for.
