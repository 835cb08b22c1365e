#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. Edit the list of
# compilers to suit the course.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends g++ python3 default-jdk-headless nodejs rustc tzdata

# Puts the Node.js project's own build under $1, which comes first on the PATH.
install_node() {
    local site=https://nodejs.org/dist/latest-v22.x machine folder line
    machine=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
    folder=$(mktemp -d) &&
        apt-get install -y --no-install-recommends ca-certificates curl &&
        line=$(curl -fsSL "$site/SHASUMS256.txt" | grep "linux-$machine.tar.gz$") &&
        curl -fsSL -o "$folder/${line##* }" "$site/${line##* }" &&
        (cd "$folder" && sha256sum --check --quiet <<< "$line") &&
        tar -xzf "$folder/${line##* }" -C "$1" --no-same-owner --strip-components 1 --wildcards '*/bin/node' &&
        rm -r "$folder"
}

# Ubuntu 22.04 has Node 12, which takes `?.` and `??` for syntax errors.
if command -v node > /dev/null && [ "$(node -p 'parseInt(process.versions.node)')" -lt 18 ]; then
    if ! install_node "${NODE_PREFIX:-/usr/local}"; then
        apt-get remove -y nodejs
        echo "No current Node.js could be installed, so JavaScript submissions will get no mark." >&2
    fi
fi

chmod 700 "$root/source"
chmod +x "$root/source/cairn"
if ! "$root/source/cairn" --version; then
    echo "This cairn binary does not run on this image." >&2
    echo "Choose a newer base image, or export with a static build of cairn." >&2
    exit 1
fi
