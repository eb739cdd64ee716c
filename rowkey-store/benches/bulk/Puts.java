import java.io.*;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.Bytes;

/** Puts the benchmark's rows with HBase's own client. It answers "TABLE ROWS" with the seconds taken. */
class Puts {
  static final byte[] INFO = Bytes.toBytes("info"), LG = Bytes.toBytes("lg"), LT = Bytes.toBytes("lt");

  public static void main(String[] args) throws Exception {
    var connection = ConnectionFactory.createConnection(HBaseConfiguration.create());
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ");
      long rows = Long.parseLong(words[1]), started = System.nanoTime();
      try (var mutator = connection.getBufferedMutator(TableName.valueOf(words[0]))) {
        for (long n = 0; n < rows; n++) {
          long mixed = n * 0x9E3779B97F4A7C15L;
          byte[] key = Bytes.toBytes((13_800_000_000L + (mixed >>> 44)) + "_" + (20_210_000_000_000L + n));
          mutator.mutate(new Put(key, true)
              .addColumn(INFO, LG, Bytes.toBytes(Long.toString(116_000_000 + n % 1_000_000)))
              .addColumn(INFO, LT, Bytes.toBytes(Long.toString(39_000_000 + n % 999_983))));
        }
      }
      System.out.println((System.nanoTime() - started) / 1e9 + "\nok");
    }
    System.exit(0);
  }
}
