schemaVersion: 1
target: { id: customer, kind: command, executable: installed-customer }
