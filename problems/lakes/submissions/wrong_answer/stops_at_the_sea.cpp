// `&&` ends the fill at the first sight of the sea, and the water left over passes for a lake.
#include <cstdio>

int rows, columns, area;
char map[400][402];

bool enclosed(int r, int c) {
    if (r < 0 || c < 0 || r == rows || c == columns) return false;
    if (map[r][c] == '#') return true;
    map[r][c] = '#';
    ++area;
    return enclosed(r - 1, c) && enclosed(r + 1, c) && enclosed(r, c - 1) && enclosed(r, c + 1);
}

int main() {
    scanf("%d %d", &rows, &columns);
    for (int r = 0; r < rows; ++r) scanf("%s", map[r]);
    int lakes = 0, largest = 0;
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < columns; ++c) {
            area = 0;
            if (map[r][c] == '#' || !enclosed(r, c)) continue;
            ++lakes;
            if (area > largest) largest = area;
        }
    printf("%d %d\n", lakes, largest);
}
