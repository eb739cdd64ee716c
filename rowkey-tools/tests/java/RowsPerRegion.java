import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;

/** Prints the rows in each region of the named tables, as HBase's own client counts them. */
class RowsPerRegion {
  public static void main(String[] tables) throws Exception {
    try (var connection = ConnectionFactory.createConnection()) {
      for (var table : tables) {
        var name = TableName.valueOf(table);
        var bounds = connection.getRegionLocator(name).getStartEndKeys();
        for (int region = 0; region < bounds.getFirst().length; region++) {
          var scan = new Scan().withStartRow(bounds.getFirst()[region]).withStopRow(bounds.getSecond()[region]);
          long rows = 0;
          try (var scanner = connection.getTable(name).getScanner(scan)) {
            while (scanner.next() != null) rows++;
          }
          System.out.println(rows);
        }
      }
    }
  }
}
