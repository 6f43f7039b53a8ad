"""Copying every row between two databases that have the same revision of the schema."""

from sqlalchemy import JSON, Connection, MetaData, Table, Text, func, insert, null, select, text

from app.tables import metadata

_ROWS_AT_ONCE = 50  # a document's row can hold 10 MB


def read_schema(connection: Connection) -> list[Table]:
    """Parents before children. Read from the database, since it may be an older release's."""
    schema = MetaData()
    schema.reflect(connection, only=lambda name, _: name in metadata.tables)
    return schema.sorted_tables


def copy_rows(source: Connection, target: Connection) -> int:
    """Fill the target's empty tables. Returns the number of rows."""
    originals = {table.name: table for table in read_schema(source)}
    copied = 0
    for table in read_schema(target):
        copied += _copy_table(source, originals[table.name], target, table)
        set_last_id(target, table, _last_id(source, originals[table.name]))
    return copied


def _copy_table(source: Connection, original: Table, target: Connection, table: Table) -> int:
    # SQL's NULL and JSON's null both read as None.
    blanks = {
        column.name: column.is_(None).label(None)
        for column in original.columns
        if column.nullable and isinstance(column.type, JSON)
    }
    query = select(original, *blanks.values()).execution_options(yield_per=_ROWS_AT_ONCE)
    copied = 0
    for part in source.execute(query).mappings().partitions():
        rows = [
            {column.name: row[column] for column in original.columns}
            | {name: null() for name, is_blank in blanks.items() if row[is_blank]}
            for row in part
        ]
        target.execute(insert(table), rows)
        copied += len(rows)
    return copied


def _sequence(connection: Connection, table: Table) -> str | None:
    key = table.primary_key.columns[0]
    return connection.scalar(select(func.pg_get_serial_sequence(table.name, key.name, type_=Text)))


def _last_id(connection: Connection, table: Table) -> int:
    """Deleted rows' ids count, or a later choice could take the number of one already learned."""
    if connection.dialect.name == "sqlite":
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        return connection.scalar(query, {"name": table.name}) or 0
    sequence = _sequence(connection, table)
    query = text(f"SELECT last_value FROM {sequence} WHERE is_called")
    return (sequence and connection.scalar(query)) or 0


def set_last_id(connection: Connection, table: Table, at_least: int = 0) -> None:
    """After rows were inserted with their ids, make the next id follow them."""
    if (key := table.autoincrement_column) is None:
        return
    last = max(at_least, connection.scalar(select(func.max(key))) or 0)
    if connection.dialect.name == "sqlite":
        values = {"name": table.name, "last": last}
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    elif sequence := _sequence(connection, table):
        connection.execute(select(func.setval(sequence, max(last, 1), last > 0)))
