// A fresh fill from every cell; a lake is counted at its first cell. O((rc)^2).
#include <cstdio>

int rows, columns, start, area, seen_from[400][400];
bool counts;
char map[400][402];

void fill(int r, int c) {
    if (r < 0 || c < 0 || r == rows || c == columns) counts = false;
    else if (map[r][c] == '.' && seen_from[r][c] != start) {
        seen_from[r][c] = start;
        ++area;
        if (r * columns + c + 1 < start) counts = false;
        fill(r - 1, c), fill(r + 1, c), fill(r, c - 1), fill(r, c + 1);
    }
}

int main() {
    scanf("%d %d", &rows, &columns);
    for (int r = 0; r < rows; ++r) scanf("%s", map[r]);
    int lakes = 0, largest = 0;
    for (start = 1; start <= rows * columns; ++start) {
        area = 0, counts = true;
        fill((start - 1) / columns, (start - 1) % columns);
        if (!counts || area == 0) continue;
        ++lakes;
        if (area > largest) largest = area;
    }
    printf("%d %d\n", lakes, largest);
}
