import com.sun.management.OperatingSystemMXBean;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.util.*;

/** The benchmark's work, done with HBase's own client. Each command is answered with seconds, CPU seconds and a checksum. */
class Baseline {
  static final int BUCKETS = 16, PAGE = 20;
  static final byte[] FAMILY = Bytes.toBytes("d"), DURATION = Bytes.toBytes("duration"), HITS = Bytes.toBytes("hits");
  static Connection connection;
  static AsyncConnection asyncConnection;

  public static void main(String[] args) throws Exception {
    connection = ConnectionFactory.createConnection(HBaseConfiguration.create());
    asyncConnection = ConnectionFactory.createAsyncConnection(HBaseConfiguration.create()).get();
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    var input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ");
      TableName table = TableName.valueOf(words[1]);
      int count = Integer.parseInt(words[2]);
      long started = System.nanoTime(), cpu = system.getProcessCpuTime();
      long checksum = switch (words[0]) {
        case "write" -> write(table, count);
        case "scan" -> merge(scanners(table, 0, -1), count);
        case "pages" -> pages(table, count, false);
        case "async-pages" -> pages(table, count, true);
        case "put", "insert", "increment", "count" -> oneByOne(words[0], table, count);
        default -> throw new IllegalArgumentException(line);
      };
      System.out.println((System.nanoTime() - started) / 1e9 + " " + (system.getProcessCpuTime() - cpu) / 1e9 + " " + checksum);
      System.out.println("ok");
    }
    System.exit(0);
  }

  static long caller(long n) {
    return (n * 0x9E3779B97F4A7C15L) >>> 30;
  }

  static byte[] key(int n) {
    byte[] key = new byte[25];
    Bytes.putLong(key, 1, caller(n));
    Bytes.putLong(key, 9, Long.MAX_VALUE - n);
    Bytes.putLong(key, 17, n % 1000);
    key[0] = (byte) (MurmurHash3.getInstance().hash(new ByteArrayHashKey(key, 1, 8), 0) & (BUCKETS - 1));
    return key;
  }

  static Put put(int n) {
    return new Put(key(n), true).addColumn(FAMILY, DURATION, Bytes.toBytes(n % 3600));
  }

  static long write(TableName table, int rows) throws IOException {
    try (var mutator = connection.getBufferedMutator(table)) {
      for (int n = 0; n < rows; n++) mutator.mutate(put(n));
    }
    return 0;
  }

  static long oneByOne(String call, TableName name, int calls) throws IOException {
    long checksum = 0;
    try (var table = connection.getTable(name)) {
      for (int n = 0; n < calls; n++) {
        switch (call) {
          case "put" -> table.put(put(n));
          case "insert" -> {
            Put put = put(n);
            var ifAbsent = CheckAndMutate.newBuilder(put.getRow()).ifNotExists(FAMILY, DURATION).build(put);
            if (table.checkAndMutate(ifAbsent).isSuccess()) checksum++;
          }
          default -> checksum += table.incrementColumnValue(key(call.equals("count") ? 0 : n), FAMILY, HITS, 2);
        }
      }
    }
    return checksum;
  }

  static Scan scan(int bucket, long from, int limit) {
    var scan = new Scan().withStartRow(Bytes.add(new byte[] {(byte) bucket}, Bytes.toBytes(from)));
    return scan.withStopRow(new byte[] {(byte) (bucket + 1)}).setLimit(limit);
  }

  static List<Iterator<Result>> scanners(TableName table, long from, int limit) throws IOException {
    var buckets = new ArrayList<Iterator<Result>>();
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      buckets.add(connection.getTable(table).getScanner(scan(bucket, from, limit)).iterator());
    }
    return buckets;
  }

  static List<Iterator<Result>> sideBySide(TableName table, long from) {
    var replies = new ArrayList<CompletableFuture<List<Result>>>();
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      replies.add(asyncConnection.getTable(table).scanAll(scan(bucket, from, PAGE)));
    }
    return replies.stream().map(reply -> reply.join().iterator()).toList();
  }

  static long pages(TableName table, int pages, boolean async) throws IOException {
    long checksum = 0;
    for (int n = 0; n < pages; n++) {
      checksum += merge(async ? sideBySide(table, caller(n)) : scanners(table, caller(n), PAGE), PAGE);
    }
    return checksum;
  }

  record Head(Result row, Iterator<Result> rest) {}

  static long merge(List<Iterator<Result>> buckets, int limit) {
    var heads = new PriorityQueue<Head>((a, b) -> Bytes.compareTo(a.row.getRow(), 1, 24, b.row.getRow(), 1, 24));
    for (var bucket : buckets) if (bucket.hasNext()) heads.add(new Head(bucket.next(), bucket));
    long checksum = 0;
    for (int n = 0; n < limit && !heads.isEmpty(); n++) {
      Head head = heads.poll();
      byte[] key = head.row.getRow();
      long fields = Bytes.toLong(key, 1) + (Long.MAX_VALUE - Bytes.toLong(key, 9)) + Bytes.toLong(key, 17);
      checksum = checksum * 31 + fields + Bytes.toInt(head.row.getValue(FAMILY, DURATION));
      if (head.rest.hasNext()) heads.add(new Head(head.rest.next(), head.rest));
    }
    return checksum;
  }
}
