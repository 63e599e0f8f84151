"""`orders.customer` becomes a table of its own: expand, backfill, contract. Production is SQLite."""

import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support import Repo

CONFIG = """\
checks:
  schema: python -I -S db.py ask 'PRAGMA user_version'
  orders: {run: python -I -S db.py ask 'SELECT count(*) FROM orders', compare: number, grows: true}
  orphans: {run: python -I -S db.py orphans, compare: number, max: 0}
targets:
  prod: {env: {DATABASE: ../prod.db}, commands: [./migrate]}
share_deploys: true
"""
TOOL = """\
import os, pathlib, sqlite3, sys

db = sqlite3.connect(f"file:{os.environ['DATABASE']}?mode=rw", uri=True, timeout=0)
version = db.execute("PRAGMA user_version").fetchone()[0]
if sys.argv[1] == "ask":
    print(db.execute(sys.argv[2]).fetchone()[0])
elif sys.argv[1] == "orphans":
    print(len(db.execute("PRAGMA foreign_key_check").fetchall()))
else:
    for path in sorted(pathlib.Path("migrations").glob("*.sql")):
        if int(path.stem) > version:
            db.executescript(f"BEGIN; {path.read_text()}; PRAGMA user_version = {path.stem}; COMMIT")
"""
START = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer TEXT);
PRAGMA user_version = 1;
"""
EXPAND = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
ALTER TABLE orders ADD COLUMN customer_id INTEGER REFERENCES customers
"""
BACKFILL = """
INSERT OR IGNORE INTO customers (name) SELECT customer FROM orders;
UPDATE orders SET customer_id = (SELECT id FROM customers WHERE name = customer)
"""
CONTRACT = """
CREATE TABLE new_orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers);
INSERT INTO new_orders SELECT id, customer_id FROM orders;
DROP TABLE orders;
ALTER TABLE new_orders RENAME TO orders
"""
# It forgets the guests, whose orders have no customer.
BAD_CONTRACT = CONTRACT.replace("FROM orders", "FROM orders WHERE customer_id IS NOT NULL")


class Production:
    def __init__(self, path):
        self.path = path
        self.change(START)

    def change(self, script):
        with closing(sqlite3.connect(self.path)) as db:
            db.executescript(script)

    def ask(self, query):
        with closing(sqlite3.connect(self.path)) as db:
            return db.execute(query).fetchall()

    def take_orders(self, *customers):
        with closing(sqlite3.connect(self.path)) as db, db:
            db.executemany("INSERT INTO orders (customer) VALUES (?)", [(name,) for name in customers])
        # Since the backfill, the app writes both columns.
        if self.state[0] == 3:
            self.change(BACKFILL)

    @property
    def state(self):
        """The schema's version, and the number of orders."""
        return self.ask("SELECT user_version, (SELECT count(*) FROM orders) FROM pragma_user_version")[0]


class Service(Repo):
    def write_migration(self, version, script):
        self.commit(f"Migrate to {version}", {f"migrations/{version}.sql": script})
        self.git("push", "-q")

    def migrate(self, *flags):
        return self.sessionloop("drift", *flags, "--", "./migrate")

    def objections(self):
        rows = self.migrate("--dry-run", "--json").json["drift"]
        return {row["name"]: row["verdict"] for row in rows if row["verdict"] not in ("matched", "expected")}

    def end_day(self, step):
        result = self.ok("wrap", "--commit", "--next", step)
        self.git("push", "-q")
        return result

    def join(self, folder):
        other = Service(Repo(self.git("remote", "get-url", "origin")).clone(folder).path)
        other.git("config", "user.name", folder.name)
        other.ok("trust", "--yes")
        return other

    def list_outcomes(self):
        titles = [entry["title"] for entry in self.json("log")["entries"] if entry["kind"] == "deploy"]
        return [title.partition(": ")[2] for title in reversed(titles)]


@pytest.fixture
def prod(tmp_path):
    production = Production(tmp_path / "prod.db")
    production.take_orders("Ada", "Ben", "Ada", None, None)
    return production


@pytest.fixture
def begin(at):
    return lambda day: at(f"2026-03-{day:02}T09:00:00Z")


@pytest.fixture
def service(repo, remote, prod, begin):
    """The evening of the first day: the checks are in place, and nothing has been migrated."""
    begin(1)
    service = Service(repo.path)
    service.config(CONFIG)
    service.write("migrate", "#!/bin/sh\nexec python -I -S db.py migrate\n", mode=0o755)
    service.commit("Watch the database", {"db.py": TOOL})
    service.ok("trust", "--yes")
    service.end_day("Expand")
    return service


@pytest.fixture
def backfilled(service, prod, begin):
    """The morning of the fourth day. Orders have kept coming in."""
    begin(2)
    prod.take_orders("Cy")
    service.write_migration(2, EXPAND)
    expanded = service.migrate()
    assert expanded.exit_code == 0 and "schema (prod): was 1, now 2" in expanded.stderr
    service.end_day("Backfill")

    begin(3)
    prod.take_orders("Ben", None)
    assert service.ok("catchup", "--json").json["next"] == ["Backfill"]
    service.write_migration(3, BACKFILL)
    assert service.migrate().exit_code == 0 and prod.state == (3, 8)
    service.end_day("Contract")
    begin(4)
    return service


def test_a_careful_migration_is_never_refused_and_needs_no_accept(backfilled, prod, begin, tmp_path):
    prod.take_orders(None)
    mate = backfilled.join(tmp_path / "mate")
    mate.write_migration(4, CONTRACT)
    assert mate.migrate().exit_code == 0 and prod.state == (4, 9)
    names = prod.ask("SELECT name FROM orders LEFT JOIN customers ON customers.id = customer_id ORDER BY orders.id")
    assert [name for (name,) in names] == ["Ada", "Ben", "Ada", None, None, "Cy", "Ben", None, None]

    begin(5)
    assert backfilled.objections() == {"live": "concerning"}
    backfilled.git("pull", "-q")
    assert backfilled.objections() == {} and backfilled.list_outcomes() == ["succeeded"] * 3
    [live] = backfilled.json("status")["deploys"]
    assert (live["commit"], live["author"]) == (mate.git("rev-parse", "HEAD"), "mate")


@pytest.mark.parametrize("outage", ["missing", "locked"])
def test_an_unreachable_database_stops_the_migration_and_is_no_baseline(backfilled, prod, begin, outage):
    backfilled.write_migration(4, CONTRACT)
    with closing(sqlite3.connect(prod.path)) as other:
        if outage == "locked":
            other.execute("BEGIN EXCLUSIVE")
        else:
            prod.path.rename(prod.path.with_name("away"))
        for day in (4, 5):
            begin(day)
            refused = backfilled.migrate()
            cause = "database is locked" if outage == "locked" else "unable to open database file"
            assert refused.exit_code == 1 and cause in refused.stdout
            assert backfilled.objections() == dict.fromkeys(["schema", "orders", "orphans"], "concerning")
            backfilled.end_day("Wait for the database")
    if outage == "missing":
        prod.path.with_name("away").rename(prod.path)

    begin(6)
    assert prod.state == (3, 8)
    assert backfilled.migrate().exit_code == 0 and prod.state == (4, 8)


def test_orphans_stop_the_contract_until_they_are_mended(backfilled, prod, begin):
    prod.change("DELETE FROM customers WHERE name = 'Cy'")
    backfilled.write_migration(4, CONTRACT)
    assert backfilled.objections() == {"orphans": "concerning"}
    backfilled.end_day("Find out who removed Cy")

    begin(5)
    assert backfilled.migrate().exit_code == 1 and prod.state == (3, 8)
    prod.change(BACKFILL)
    assert backfilled.migrate().exit_code == 0 and prod.state == (4, 8)


def test_a_schema_changed_by_hand_stops_it_until_the_printed_accept_is_run(backfilled, prod, begin):
    prod.change("CREATE INDEX by_customer ON orders (customer_id); PRAGMA user_version = 4")
    backfilled.write_migration(5, CONTRACT)
    accept = "sessionloop drift --target prod --accept schema"
    assert accept in backfilled.end_day("Ask about the index").output

    begin(5)
    refused = backfilled.migrate()
    assert refused.exit_code == 1 and "was 3, now 4" in refused.stdout and accept in refused.stdout
    backfilled.ok(*shlex.split(accept)[1:])
    assert backfilled.migrate().exit_code == 0 and prod.state == (5, 8)


def test_each_wrap_raises_the_count_that_must_not_fall(backfilled, prod, begin):
    prod.take_orders("Di", "Di")
    backfilled.end_day("Contract")
    begin(5)
    prod.change("DELETE FROM orders WHERE id = 10")
    refused = backfilled.migrate()
    assert refused.exit_code == 1 and "was 10, now 9" in refused.stdout


def test_a_migration_that_fails_is_not_live_and_can_be_tried_again(backfilled, prod):
    [before] = backfilled.json("status")["deploys"]
    backfilled.write_migration(4, CONTRACT.replace("RENAME TO", "RENAME OT"))
    assert backfilled.migrate().exit_code == 1 and prod.state == (3, 8)
    assert backfilled.json("status")["deploys"] == [before]
    backfilled.write_migration(4, CONTRACT)
    assert backfilled.migrate().exit_code == 0 and prod.state == (4, 8)
    assert backfilled.list_outcomes()[2:] == ["failed with exit 1", "succeeded"]


def test_lost_rows_stop_everyone_until_the_rollback(backfilled, prod, begin, tmp_path):
    service, good = backfilled, backfilled.git("rev-parse", "HEAD")
    prod.take_orders("Ada")
    shutil.copy(prod.path, tmp_path / "backup.db")
    service.write_migration(4, BAD_CONTRACT)
    lost = service.migrate()
    assert lost.exit_code == 0 and prod.state == (4, 6)
    assert "orders (prod): was" in lost.stderr and "now 6" in lost.stderr
    service.end_day("Find the missing orders")

    begin(5)
    mate = service.join(tmp_path / "mate")
    assert service.objections() == mate.objections() == {"orders": "concerning"}
    mate.git("switch", "-q", "--detach", good)
    restore = ["--", "cp", "../backup.db", "../prod.db"]
    assert mate.sessionloop("drift", "--target", "prod", *restore).exit_code == 1 and prod.state == (4, 6)
    mate.ok("drift", "--target", "prod", "--override", "The contract lost the guests' orders", *restore)
    assert prod.state == (3, 9)

    begin(6)
    assert [live["commit"] for live in service.json("status", "--fetch")["deploys"]] == [good]
    service.write_migration(4, CONTRACT)
    assert service.migrate().exit_code == 0 and prod.state == (4, 9)
    service.end_day("Write up the incident")
    assert service.list_outcomes()[3:] == [
        "succeeded; overridden: The contract lost the guests' orders",
        "succeeded",
    ]
    [loop] = [loop for loop in service.json("open-loops")["loops"] if loop["kind"] == "override"]
    assert "lost the guests' orders" in loop["text"]
    service.ok("open-loops", "--close", loop["id"])
    mate.ok("status", "--fetch")
    assert "lost the guests' orders" not in mate.ok("open-loops").stdout


def test_a_loss_is_seen_though_the_days_new_orders_outnumber_it(backfilled, prod):
    """The gate has just counted 12, so 9 is a fall, though the last wrap counted 8."""
    prod.take_orders("Ada", "Ada", "Ben", "Cy")
    backfilled.write_migration(4, BAD_CONTRACT)
    assert backfilled.migrate().exit_code == 0 and prod.state == (4, 9)
    assert backfilled.objections() == {"orders": "concerning"}
