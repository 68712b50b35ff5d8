package dev.tidewater.singlestore.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.singlestore.Compression;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadFileTest {
    @ParameterizedTest
    @CsvSource({"LZ4, rows.lz4, 04224d18", "GZIP, rows.gz, 1f8b0800", "NONE, rows.tsv, 3009726f"})
    void theFileIsOneStreamOfTheKindThatItsNameSays(Compression compression, String name, String start)
            throws IOException {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        Deque<BytesColumn> chunks = new ArrayDeque<>();
        // A short chunk gives no compressed bytes at first, which must not look like the end.
        for (int lines : List.of(1, 1, 60_000, 1)) {
            byte[] text = IntStream.range(0, lines)
                    .mapToObj(i -> i + "\trow\n")
                    .collect(Collectors.joining())
                    .getBytes(UTF_8);
            plain.write(text);
            chunks.add(RowEncoder.newText());
            chunks.getLast().append(text, 0, text.length);
        }
        InputStream file = new LoadFile(compression, chunks::poll);
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        byte[] buffer = new byte[8192];
        for (int length; (length = file.read(buffer)) > 0; ) {
            sent.write(buffer, 0, length);
        }

        InputStream received = new ByteArrayInputStream(sent.toByteArray());
        InputStream expanded = switch (compression) {
            case LZ4 -> new LZ4FrameInputStream(received, true);
            case GZIP -> new GZIPInputStream(received);
            case NONE -> received;
        };
        assertThat(LoadFile.name(compression)).isEqualTo(name);
        assertThat(HexFormat.of().formatHex(sent.toByteArray(), 0, 4)).isEqualTo(start);
        assertThat(expanded.readAllBytes()).isEqualTo(plain.toByteArray());
        assertThat(received.available()).isZero();
    }
}
