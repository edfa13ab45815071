import org.jspecify.annotations.NullMarked;

/** A trace as tables, for SQL and Parquet. */
@NullMarked
@SuppressWarnings("requires-automatic")
module dev.heddle.tables {
  requires static transitive org.jspecify;
  requires transitive dev.heddle.trace;
  requires duckdb.jdbc;
  requires java.sql;

  exports dev.heddle.tables to
      dev.heddle.cli;
}
