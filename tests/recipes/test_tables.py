"""The recipes for tables, each against a join done with a Python set."""

import random

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from page import recipe

# At this rate, and with these keys, no false positive occurs.
EXACT = 1e-6
# Floats cannot tell these integers apart.
LARGE = 2**60

KINDS = {"integers": lambda n: LARGE + n, "text": lambda n: f"customer-{n}" if n else ""}


def tables(make_key, order_count=20_000):
    """Customers, each order's customer, and the orders that match. Both columns have nulls."""
    draw = random.Random(1)
    customers = [None, *(make_key(n) for n in range(0, 3000, 3))]
    orders = [make_key(draw.randrange(3000)) if i % 7 else None for i in range(order_count)]
    known = set(customers) - {None}
    return customers, orders, [i for i, customer in enumerate(orders) if customer in known]


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize("kind", KINDS)
def test_polars(kind, engine, tmp_path):
    code, path = recipe("A lazy Polars filter"), tmp_path / "orders.parquet"
    customers, orders, matches = tables(KINDS[kind])
    pl.DataFrame({"customer": orders}).with_row_index().write_parquet(path, row_group_size=3000)
    f = code.filter_of(pl.Series(customers), EXACT)
    assert code.orders_of(f, path).collect(engine=engine)["index"].to_list() == matches

    absent = pl.scan_parquet(path).filter(~code.probably_in(f, pl.col("customer")))
    assert set(absent.collect(engine=engine)["index"]) == set(range(len(orders))) - set(matches)
    assert code.orders_of(code.filter_of([]), path).collect(engine=engine).is_empty()


@pytest.mark.parametrize("kind", KINDS)
def test_duckdb(kind):
    code = recipe("A DuckDB function")
    customers, orders, matches = tables(KINDS[kind], 120_000)
    f = code.filter_of(pa.array(customers), EXACT)
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as connection:
        table = pa.table({"id": range(len(orders)), "customer": orders})
        connection.from_arrow(table).create("orders")
        assert code.count_orders(f, connection) == len(matches)

        absent = connection.sql("SELECT count(*) FROM orders WHERE NOT is_customer(customer)")
        assert absent.fetchall() == [(len(orders) - len(matches) - orders.count(None),)]
        found = code.likely_orders(f, connection).select("id").order("id").fetchall()
        assert found == [(i,) for i in matches]


def test_pandas(tmp_path):
    code, path = recipe("A pandas semi-join with nullable keys"), tmp_path / "orders.csv"
    customers, orders, matches = tables(KINDS["integers"], 1_010_000)  # two chunks
    lines = (f"{i},{customer or ''}\n" for i, customer in enumerate(orders))
    path.write_text("id,customer\n" + "".join(lines))
    customers = pd.Series(customers, dtype="Int64")

    # The filter alone lets some through, so the exact step is tested too.
    assert sum(code.filter_of(customers).contains_many(range(LARGE, LARGE + 3000))) > 1000
    assert code.semi_join(path, customers)["id"].tolist() == matches
    assert code.semi_join(path, customers[:1]).empty
    path.write_text("id,customer\n")
    assert code.semi_join(path, customers).empty
