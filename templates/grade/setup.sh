#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. Edit the list of
# compilers to suit the course.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends g++ python3 default-jdk-headless nodejs rustc

chmod 700 "$root/source"
chmod +x "$root/source/cairn"
if ! "$root/source/cairn" --version; then
    echo "This cairn binary does not run on this image." >&2
    echo "Choose a newer base image, or export with a static build of cairn." >&2
    exit 1
fi
