import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;

/** Fuses peaks on a stack, then takes the larger end each turn. */
public class Fuse {
    public static void main(String[] args) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));
        in.nextToken();
        long[] row = new long[(int) in.nval];
        int size = 0;
        for (int read = 0; read < row.length; read++) {
            in.nextToken();
            long pile = (long) in.nval;
            while (size >= 2 && row[size - 2] <= row[size - 1] && row[size - 1] >= pile) {
                pile += row[size - 2] - row[size - 1];
                size -= 2;
            }
            row[size++] = pile;
        }
        long margin = 0;
        for (int left = 0, right = size - 1, sign = 1; left <= right; sign = -sign) {
            margin += sign * (row[left] > row[right] ? row[left++] : row[right--]);
        }
        System.out.println(margin > 0);
    }
}
