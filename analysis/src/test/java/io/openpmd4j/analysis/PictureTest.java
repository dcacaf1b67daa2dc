package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.openpmd4j.analysis.plot.ColorMap;
import io.openpmd4j.analysis.plot.Picture;
import io.openpmd4j.analysis.plot.Scale;
import io.openpmd4j.analysis.plot.ValueRange;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class PictureTest extends Fixtures {
    private static final int WHITE = 0xffffff;

    private Field row(double offset, double spacing, UnitDimension unit, double... values) {
        return Field.of(iteration(iteration -> iteration
                        .createMesh(
                                "f",
                                Grid.cartesian("x", "z").withSpacing(1, spacing).withOffset(0, offset))
                        .setUnitDimension(unit)
                        .createScalar(DataType.FLOAT64, 2, values.length)
                        .store(values(2 * values.length, i -> values[i % values.length])))
                .mesh("f"));
    }

    private Field row(double... values) {
        return row(0, 1, UnitDimension.NONE, values);
    }

    private static List<String> texts(Picture picture) {
        return Pattern.compile(">([^<>]+)</text>")
                .matcher(picture.svg())
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static BufferedImage image(Picture picture) throws IOException {
        return ImageIO.read(new ByteArrayInputStream(picture.png()));
    }

    /** Returns the colours of three cells side by side. */
    private static int[] cells(Picture picture) throws IOException {
        BufferedImage image = image(picture);
        return IntStream.of(200, 430, 660)
                .map(x -> image.getRGB(x, 200) & WHITE)
                .toArray();
    }

    private static int[] colors(ColorMap map, double... shares) {
        return Arrays.stream(shares).mapToInt(map::at).toArray();
    }

    @Test
    void scalesAndLimitsDecideTheColours() throws IOException {
        Picture picture = Picture.of(row(-1, 10, 100));
        assertThat(cells(picture)).isEqualTo(colors(ColorMap.VIRIDIS, 0, 11 / 101.0, 1));
        assertThat(cells(picture.withScale(Scale.LOG))).isEqualTo(colors(ColorMap.VIRIDIS, 0, 0.5, 1));
        assertThat(cells(picture.withScale(Scale.SYMMETRIC))).isEqualTo(colors(ColorMap.DIVERGING, 0.495, 0.55, 1));
        assertThat(cells(picture.withScale(Scale.SYMLOG)))
                .isEqualTo(colors(
                        ColorMap.DIVERGING,
                        0.5 - Math.log(200) / Math.log(2e4) / 2,
                        0.5 + Math.log(2000) / Math.log(2e4) / 2,
                        1));
        assertThat(cells(picture.withLimits(0, 40).withColorMap(ColorMap.INFERNO)))
                .isEqualTo(colors(ColorMap.INFERNO, 0, 0.25, 1));
        assertThat(cells(picture.withRange(picture.range().union(ValueRange.of(199)))))
                .isEqualTo(colors(ColorMap.VIRIDIS, 0, 0.055, 0.505));
        assertThat(cells(picture.withAxisLimits("z", 0.5, 3.5)))
                .containsExactly(ColorMap.VIRIDIS.at(0), ColorMap.VIRIDIS.at(1), WHITE);
        assertThatThrownBy(() -> picture.withScale(Scale.LOG).withLimits(0, 1).svg())
                .hasMessageContaining("above zero");
    }

    @Test
    void axesGetUnitsThatPeopleUse() {
        assertThat(texts(Picture.of(row(0, 2e-5, UnitDimension.ENERGY, 0, 1e-12))))
                .contains("z (µm)", "f (MeV)");
        assertThat(texts(Picture.of(row(3000, 1e-3, UnitDimension.of(-3, 0, 0, 0), 0, 2e24))))
                .contains("z − 3 km (mm)", "f (10²⁴ 1/m³)");
        assertThat(texts(Picture.of(row(1, 1, UnitDimension.ELECTRIC_FIELD, -1e3, 1e6)
                                .slice("x", 0))
                        .withScale(Scale.LOG)))
                .containsSubsequence("10³", "10⁴", "10⁵", "10⁶", "|f| (V/m)");
        assertThat(texts(Picture.of(row(-1, 1)).withScale(Scale.SYMLOG))).contains("0", "10⁻²", "−10⁻²");
    }

    @Test
    void anEqualAspectKeepsCellsSquare() {
        assertThat(Picture.of(row(1, 2, 3, 4, 5, 6, 7, 8, 9, 10)).withAspect(1).svg())
                .contains("width='690' height='138'");
    }

    @Test
    void emptyBinsAreBlankAndTheirSumsStandBeside() throws IOException {
        Particles three = particles(3, species -> {
            store(species, "position/x", 0.5, 0.5, 2.5);
            store(species, "position/y", 1, 1, 1);
        });
        Picture picture = Picture.of(three.histogram(Bins.of("x", 3).between(0, 3), Bins.of("y", 1)));
        assertThat(cells(picture)).containsExactly(ColorMap.VIRIDIS.at(1), WHITE, ColorMap.VIRIDIS.at(0.5));
        BufferedImage image = image(picture);
        int[] heights = IntStream.of(200, 430, 660)
                .map(x -> (int) IntStream.range(0, 60)
                        .filter(y -> (image.getRGB(x, y) & WHITE) != WHITE)
                        .count())
                .toArray();
        assertThat(heights[1]).isZero();
        assertThat(heights[0]).isGreaterThan(35).isCloseTo(2 * heights[2], within(5));
    }

    @Test
    void textStaysTextInSvg() throws Exception {
        String title = "</text><script>&\"'";
        String svg = Picture.of(row(1, 2)).withTitle(title + "\u0000").svg();
        NodeList texts = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(svg)))
                .getElementsByTagName("text");
        assertThat(IntStream.range(0, texts.getLength())
                        .mapToObj(i -> texts.item(i).getTextContent()))
                .contains(title + "\uFFFD");
    }

    @ParameterizedTest
    @CsvSource({
        "0,0",
        "5,5",
        "NaN,Infinity",
        "-1.7e308,1.7e308",
        "1e-320,2e-320",
        "1,1.0000000000000002",
        "-3,-2",
        "0,1e-300"
    })
    void anyValuesAreDrawnOnAnyScale(double one, double other) {
        Field field = row(one, other);
        for (Scale scale : Scale.values()) {
            for (Field shown : List.of(field, field.slice("x", 0))) {
                Picture picture = Picture.of(shown).withScale(scale).withSize(400, 300);
                assertThat(picture.svg().replaceAll("base64,[^']*", ""))
                        .as("%s", scale)
                        .doesNotContain("NaN", "Infinity");
                assertThat(picture.withLogAcross()
                                .withLimits(7, Double.POSITIVE_INFINITY)
                                .svg()
                                .replaceAll("base64,[^']*", ""))
                        .as("%s", scale)
                        .doesNotContain("NaN", "Infinity");
            }
        }
    }
}
