schemaVersion: 1
id: baseline
title: Nothing goes wrong
