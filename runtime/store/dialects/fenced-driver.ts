import type { DatabaseConnection, Driver } from "kysely";

/**
 * Refuses what comes for a transaction once its rollback has begun. Kysely does so only when the rollback has ended,
 * and a statement that slipped in between would run after it, and commit by itself.
 */
export function fenced(driver: Driver): Driver {
  const inner = new WeakMap<DatabaseConnection, DatabaseConnection>();
  const undone = new WeakSet<DatabaseConnection>();
  const of = (connection: DatabaseConnection) => inner.get(connection) as DatabaseConnection;
  return {
    init: () => driver.init(),
    async acquireConnection() {
      const taken = await driver.acquireConnection();
      const connection: DatabaseConnection = {
        executeQuery: (query) =>
          undone.has(connection)
            ? Promise.reject(new Error("The transaction was rolled back."))
            : taken.executeQuery(query),
        streamQuery: (query, size) => taken.streamQuery(query, size),
      };
      inner.set(connection, taken);
      return connection;
    },
    beginTransaction(connection, settings) {
      undone.delete(connection);
      return driver.beginTransaction(of(connection), settings);
    },
    commitTransaction: (connection) => driver.commitTransaction(of(connection)),
    rollbackTransaction(connection) {
      undone.add(connection);
      return driver.rollbackTransaction(of(connection));
    },
    releaseConnection: (connection) => driver.releaseConnection(of(connection)),
    destroy: () => driver.destroy(),
  };
}
