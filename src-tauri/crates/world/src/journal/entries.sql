-- One row an entry, so that a call costs one insert. The narrow columns come first, for filters.
CREATE TABLE entries (
  -- The segment's id, shifted left by 32 bits, plus the entry's seq.
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  via TEXT NOT NULL,
  actor TEXT,
  package TEXT,
  subject TEXT NOT NULL,
  status TEXT NOT NULL,
  error_code TEXT,
  changed_rows INTEGER NOT NULL,
  wall_ms INTEGER NOT NULL,
  duration_us INTEGER NOT NULL,
  -- The world's counters after the entry.
  now_us INTEGER NOT NULL,
  random INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  serial INTEGER NOT NULL,
  -- JSON. `changes` is NULL if no row changed.
  detail TEXT NOT NULL,
  arguments TEXT,
  changes TEXT,
  outcome TEXT
);

CREATE INDEX failed_entries ON entries (id) WHERE status <> 'ok';
