-- One row. A world's rows are not stored: they are its build's baseline with the changes of its line.
CREATE TABLE world (
  instance_id TEXT NOT NULL,
  -- JSON: the layers that a drill lays over its scenario.
  layers TEXT NOT NULL,
  stands_alone INTEGER NOT NULL,
  generation INTEGER NOT NULL,
  current_branch INTEGER NOT NULL,
  undo_branch INTEGER,
  -- Ids are never used twice.
  next_branch INTEGER NOT NULL
);

-- A branch's id is also that of the segment which holds its own entries.
CREATE TABLE branches (
  id INTEGER PRIMARY KEY,
  parent INTEGER,
  -- Its own entries follow this one, which is the last that it shares with its parent.
  start_seq INTEGER NOT NULL,
  build_hash TEXT NOT NULL,
  scenario TEXT,
  seed INTEGER NOT NULL,
  name TEXT,
  reason TEXT NOT NULL,
  created_ms INTEGER NOT NULL,
  -- As of when this row was written. The current branch may have more entries.
  last_seq INTEGER NOT NULL,
  changes INTEGER NOT NULL,
  inherits_work INTEGER NOT NULL,
  dropped_refusals INTEGER NOT NULL,
  -- A deleted branch stays, unlisted, while another needs its first entries.
  is_listed INTEGER NOT NULL
);
