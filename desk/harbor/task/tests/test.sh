#!/bin/bash
exec python3 /tests/scores.py /desk/report.json /logs/verifier
