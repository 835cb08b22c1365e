def main() -> None:
    rows, columns = map(int, input().split())
    # One long row, with a ring of sea (`~`) around the map.
    width = columns + 1
    cells = list("~" * width + "".join(input() + "~" for _ in range(rows)) + "~" * width)
    lakes = []
    for start, kind in enumerate(cells):
        if kind != ".":
            continue
        cells[start] = "#"
        water = [start]
        is_lake = True
        for cell in water:
            for near in (cell - 1, cell + 1, cell - width, cell + width):
                if cells[near] == ".":
                    cells[near] = "#"
                    water.append(near)
                elif cells[near] == "~":
                    is_lake = False
        if is_lake:
            lakes.append(len(water))
    print(len(lakes), max(lakes, default=0))


main()
