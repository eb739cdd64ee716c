import java.io.*;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.*;
import java.time.Instant;
import java.util.*;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.*;
import org.apache.phoenix.util.PhoenixRuntime;

/**
 * Builds keys with HBase's, Phoenix's and Java's own code. Each line of input is a recipe and its
 * values, parted by tabs, and gets one line of output: the key in hex, or `!` and why it was refused.
 */
public class Judge {
  static final HexFormat HEX = HexFormat.of();
  static final Map<String, PreparedStatement> UPSERTS = new HashMap<>();

  public static void main(String[] args) throws Exception {
    var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var out = new PrintWriter(new BufferedOutputStream(System.out));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split("\t", -1);
      Object[] values = Arrays.stream(words).skip(1).map(Judge::parse).toArray();
      try {
        out.println(HEX.formatHex(key(words[0].split(" ", 2), values)));
      } catch (IllegalArgumentException | SQLException refusal) {
        out.println("!" + refusal.toString().replace('\n', ' '));
      }
      if (!in.ready()) out.flush();
    }
    out.flush();
    System.exit(0);
  }

  /** Strings come as UTF-16, so that Java alone decides their UTF-8. */
  static Object parse(String word) {
    String text = word.substring(1);
    return switch (word.charAt(0)) {
      case 'B' -> Byte.valueOf(text);
      case 'S' -> Short.valueOf(text);
      case 'I' -> Integer.valueOf(text);
      case 'J' -> Long.valueOf(text);
      case 'F' -> Float.intBitsToFloat(Integer.parseUnsignedInt(text));
      case 'D' -> Double.longBitsToDouble(Long.parseUnsignedLong(text));
      case 'Z' -> Boolean.valueOf(text);
      case 'U' -> new String(HEX.parseHex(text), StandardCharsets.UTF_16BE);
      case 'X' -> HEX.parseHex(text);
      case 'T' -> {
        BigInteger[] parts = new BigInteger(text).divideAndRemainder(BigInteger.TEN.pow(9));
        yield Timestamp.from(Instant.ofEpochSecond(parts[0].longValue(), parts[1].longValue()));
      }
      case 'N' -> null;
      default -> throw new AssertionError(word);
    };
  }

  static byte[] key(String[] recipe, Object[] values) throws SQLException {
    Object value = values[0];
    return switch (recipe[0]) {
      case "Bytes" -> Arrays.stream(values).map(Judge::plain).reduce(Bytes::add).get();
      case "inverted" -> {
        byte[] bytes = plain(value);
        Order.DESCENDING.apply(bytes);
        yield bytes;
      }
      case "subtracted" -> Bytes.toBytes(Long.MAX_VALUE - (Long) value);
      case "OrderedBytes" -> {
        var out = new SimplePositionedMutableByteRange(4096);
        for (Object each : values) ordered(out, each, Order.valueOf(recipe[1]));
        yield Bytes.head(out.getBytes(), out.getPosition());
      }
      case "BlobCopy" -> {
        var out = new SimplePositionedMutableByteRange(4096);
        OrderedBytes.encodeBlobCopy(out, (byte[]) value, Order.ASCENDING);
        yield Bytes.head(out.getBytes(), out.getPosition());
      }
      case "Arrays.hashCode" -> salted(Arrays.hashCode(plain(value)), recipe[1], plain(value));
      case "String.hashCode" -> salted(value.hashCode(), recipe[1], plain(value));
      case "toStringBinary" -> Bytes.toBytes(Bytes.toStringBinary((byte[]) value));
      case "toBytesBinary" -> Bytes.toBytesBinary((String) value);
      case "Phoenix" -> upsert(recipe[1], values);
      default -> throw new AssertionError(recipe[0]);
    };
  }

  static byte[] plain(Object value) {
    if (value instanceof Byte v) return new byte[] {v};
    if (value instanceof Short v) return Bytes.toBytes(v.shortValue());
    if (value instanceof Integer v) return Bytes.toBytes(v.intValue());
    if (value instanceof Long v) return Bytes.toBytes(v.longValue());
    if (value instanceof Float v) return Bytes.toBytes(v.floatValue());
    if (value instanceof Double v) return Bytes.toBytes(v.doubleValue());
    if (value instanceof Boolean v) return Bytes.toBytes(v.booleanValue());
    if (value instanceof String v) return Bytes.toBytes(v);
    if (value instanceof Timestamp v) return Bytes.toBytes(v.getTime());
    return (byte[]) value;
  }

  static int ordered(PositionedByteRange out, Object value, Order order) {
    if (value == null) return OrderedBytes.encodeNull(out, order);
    if (value instanceof Byte v) return OrderedBytes.encodeInt8(out, v, order);
    if (value instanceof Short v) return OrderedBytes.encodeInt16(out, v, order);
    if (value instanceof Integer v) return OrderedBytes.encodeInt32(out, v, order);
    if (value instanceof Long v) return OrderedBytes.encodeInt64(out, v, order);
    if (value instanceof Float v) return OrderedBytes.encodeFloat32(out, v, order);
    if (value instanceof Double v) return OrderedBytes.encodeFloat64(out, v, order);
    if (value instanceof String v) return OrderedBytes.encodeString(out, v, order);
    if (value instanceof Timestamp v) return OrderedBytes.encodeInt64(out, v.getTime(), order);
    return OrderedBytes.encodeBlobVar(out, (byte[]) value, order);
  }

  /** The option is the way to reduce the hash, and the number of buckets. */
  static byte[] salted(int hash, String option, byte[] rest) {
    String[] words = option.split(" ");
    int buckets = Integer.parseInt(words[1]);
    int bucket =
        switch (words[0]) {
          case "abs" -> Math.abs(hash % buckets);
          case "mask" -> (hash & Integer.MAX_VALUE) % buckets;
          default -> Math.floorMod(hash, buckets);
        };
    return Bytes.add(buckets > 256 ? plain((short) bucket) : plain((byte) bucket), rest);
  }

  /** Phoenix's driver runs without a cluster, and shows the cells that it would have sent. */
  static byte[] upsert(String table, Object[] values) throws SQLException {
    PreparedStatement upsert = UPSERTS.get(table);
    if (upsert == null) {
      Connection connection = DriverManager.getConnection("jdbc:phoenix:none");
      String name = "T" + UPSERTS.size();
      connection.createStatement().execute("CREATE TABLE " + name + " " + table);
      String marks = String.join(",", Collections.nCopies(values.length, "?"));
      upsert = connection.prepareStatement("UPSERT INTO " + name + " VALUES (" + marks + ")");
      UPSERTS.put(table, upsert);
    }
    try {
      for (int i = 0; i < values.length; i++) upsert.setObject(i + 1, values[i]);
      upsert.execute();
      var cells = PhoenixRuntime.getUncommittedDataIterator(upsert.getConnection()).next();
      return CellUtil.cloneRow(cells.getSecond().get(0));
    } finally {
      upsert.getConnection().rollback();
    }
  }
}
