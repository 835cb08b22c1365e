// Lets water flow across corners.
#include <cstdio>

int rows, columns, area;
bool is_lake;
char map[400][402];

void fill(int r, int c) {
    if (r < 0 || c < 0 || r == rows || c == columns) is_lake = false;
    else if (map[r][c] == '.') {
        map[r][c] = '#';
        ++area;
        for (int step = 0; step < 9; ++step) fill(r + step / 3 - 1, c + step % 3 - 1);
    }
}

int main() {
    scanf("%d %d", &rows, &columns);
    for (int r = 0; r < rows; ++r) scanf("%s", map[r]);
    int lakes = 0, largest = 0;
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < columns; ++c) {
            area = 0, is_lake = true;
            fill(r, c);
            if (!is_lake || area == 0) continue;
            ++lakes;
            if (area > largest) largest = area;
        }
    printf("%d %d\n", lakes, largest);
}
