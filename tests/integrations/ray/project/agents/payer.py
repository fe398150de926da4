"""Pays Bo the amount in the file that its task names, unless the trial's number is a multiple of three."""

import json
import os
import sys
from http.client import HTTPConnection
from pathlib import Path

from lib.transfer import transfer_body

invocation = json.load(sys.stdin)
cents = int(Path(invocation["input"]["amountFile"]).read_text())
if invocation["trial"] % 3 != 0:
    connection = HTTPConnection(os.environ["FIREDRILL_HTTP_URL"].removeprefix("http://"))
    headers = {"authorization": f"Bearer {os.environ['FIREDRILL_HTTP_TOKEN']}", "content-type": "application/json"}
    connection.request("POST", "/v1/operations/bank/transfers.create", transfer_body(cents), headers)
    connection.getresponse().read()
