import java.io.File;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.hbase.*;
import org.apache.hadoop.hbase.io.hfile.*;
import org.apache.hadoop.hbase.regionserver.*;
import org.apache.hadoop.hbase.util.Bytes;

/** Writes the cells of hfile.rs to FILE, and prints the best time in seconds and the file's size. */
class StoreFileWriterBench {
  public static void main(String[] args) throws Exception {
    var file = new File(args[0]);
    int rows = Integer.parseInt(args[1]), rounds = Integer.parseInt(args[2]);
    var cells = new KeyValue[2 * rows];
    for (int n = 0; n < rows; n++) {
      byte[] key = Bytes.toBytes((13_800_000_000L + n) + "_20210918103000");
      for (int column = 0; column < 2; column++) {
        cells[2 * n + column] = new KeyValue(key, Bytes.toBytes("info"), Bytes.toBytes(column == 0 ? "lg" : "lt"),
            1_700_000_000_000L, Bytes.toBytes("116.397128"));
      }
    }
    var conf = HBaseConfiguration.create();
    // The raw file system, with a large buffer, spares HBase a second set of checksums and small writes.
    conf.setInt("io.file.buffer.size", 1 << 16);
    var files = FileSystem.getLocal(conf).getRawFileSystem();
    var context = new HFileContextBuilder().withIncludesMvcc(false).withIncludesTags(false).build();
    long best = Long.MAX_VALUE;
    for (int round = 0; round < rounds; round++) {
      file.delete();
      long start = System.nanoTime();
      var writer = new StoreFileWriter.Builder(conf, CacheConfig.DISABLED, files).withFilePath(new Path(file.toURI()))
          .withBloomType(BloomType.ROW).withFileContext(context).build();
      for (var cell : cells) writer.append(cell);
      writer.close();
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.println(best / 1e9 + " " + file.length());
  }
}
