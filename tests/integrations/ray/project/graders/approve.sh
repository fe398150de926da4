#!/bin/sh
cat >/dev/null
echo true
