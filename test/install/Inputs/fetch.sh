#!/usr/bin/env bash
# Builds the user's project with a profrewrite that it fetches from a git copy of the source.
# usage: fetch.sh SOURCE FOLDER C_COMPILER CXX_COMPILER
set -euo pipefail
source=$1 folder=$2
rm -rf "$folder"
mkdir -p "$folder/the repository"
cd "$folder/the repository"
tar -C "$source" --exclude=node_modules -c CMakeLists.txt cmake include page plugin runtime tools |
  tar -x
git init --quiet --initial-branch=main
git add .
git -c user.name=test -c user.email=test@example.invalid commit --quiet --message=Copy

cd "$folder"
cp -r "$source/test/install/Inputs/project" "my project"
cmake -G Ninja -S "my project" -B "my build" -DFROM_GIT="file://$folder/the repository" \
  -DCMAKE_C_COMPILER="$3" -DCMAKE_CXX_COMPILER="$4"
rm -rf "the repository"
cmake --build "my build" --parallel 2
