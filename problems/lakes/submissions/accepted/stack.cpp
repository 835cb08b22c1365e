#include <cstdio>
#include <utility>
#include <vector>

int rows, columns;
std::vector<std::vector<char>> map;

// Fills in the water joined to a cell. Gives its area, or 0 if it is sea.
int fill(int first_row, int first_column) {
    int area = 0;
    bool is_lake = true;
    std::vector<std::pair<int, int>> pending{{first_row, first_column}};
    while (!pending.empty()) {
        int row = pending.back().first, column = pending.back().second;
        pending.pop_back();
        if (row < 0 || row == rows || column < 0 || column == columns) {
            is_lake = false;
        } else if (map[row][column] == '.') {
            map[row][column] = '#';
            area++;
            for (int step : {-1, 1}) {
                pending.push_back({row + step, column});
                pending.push_back({row, column + step});
            }
        }
    }
    return is_lake ? area : 0;
}

int main() {
    scanf("%d %d", &rows, &columns);
    map.assign(rows, std::vector<char>(columns + 1));
    for (auto& cells : map) scanf("%s", cells.data());
    int lakes = 0, largest = 0;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            int area = map[row][column] == '.' ? fill(row, column) : 0;
            if (area > 0) lakes++;
            if (area > largest) largest = area;
        }
    }
    printf("%d %d\n", lakes, largest);
}
