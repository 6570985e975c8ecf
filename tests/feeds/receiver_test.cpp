#include "importers/feeds/prometheus/remote_write.h"
#include "tests/feeds/rig.h"
#include "twin/live/live_state.h"

#include <QTcpSocket>
#include <snappy.h>

namespace rhodes::test {
namespace {

struct Listening {
    explicit Listening(const QString& settings = {})
        : rig(QString("feeds: [{listen: '127.0.0.1:%1', %2}]").arg(port).arg(settings))
    {
    }

    int port = freePort();
    std::string url = "http://127.0.0.1:" + std::to_string(port);
    Rig rig;
};

QByteArray snappyOf(const QByteArray& message)
{
    std::string block;
    snappy::Compress(message.data(), std::size_t(message.size()), &block);
    return QByteArray::fromStdString(block);
}

/// Gives the status of the answer to bytes that no HTTP client would send.
int statusOfRaw(QTcpSocket& socket, int port, const QByteArray& bytes)
{
    socket.connectToHost(QHostAddress::LocalHost, port);
    socket.write(bytes);
    socket.waitForReadyRead();
    return socket.readLine().mid(9, 3).toInt();
}

} // namespace

class ReceiverTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void samplesComeInAnyOrderAndMoreThanOnce()
    {
        const Listening listener;
        const Time now = wallClock();
        const HttpRequest present = writeRequest({{"node-00000", now, 612.345}, {"stranger", now, 0}});
        for (const HttpRequest& request : {present, writeRequest({{"node-00000", now - 5h, 100}}), present})
            QCOMPARE(post(listener.url, request), 204);
        QCOMPARE(listener.rig.stored("gpu.power", "node-00000"), (Values{100, 612.345}));
        QVERIFY(listener.rig.storedSamples("gpu.power", "node-00000").back().time == now);
        QCOMPARE(listener.rig.shown("gpu.power", "node-00000/gpu-1").value, 612.345);
        QCOMPARE(listener.rig.shown("gpu.power", "unplaced").value, 0);

        QCOMPARE(post(listener.url, writeRequest({{"node-00000", now + 1ms, endedValue()}})), 204);
        QCOMPARE(listener.rig.shown("gpu.power", "node-00000/gpu-1").quality, Quality::Stale);
        HttpClient client(listener.url, {});
        QCOMPARE(client.send({.path = "/healthz"}).status, 200);
        VERIFY_CONTAINS(client.send({.path = "/metrics"}).body.c_str(), "rhodes_receiver_samples_total 6\n");
    }

    void requestsGetTheRightStatus_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QByteArray>("type");
        QTest::addColumn<QByteArray>("encoding");
        QTest::addColumn<int>("status");
        const auto row = [](const char* name, int status, const QByteArray& body, const char* type = "",
                            const char* encoding = "snappy") {
            QTest::newRow(name) << body << "application/x-protobuf" + QByteArray(type) << QByteArray(encoding)
                                << status;
        };
        const auto hex = [](const char* digits) { return snappyOf(QByteArray::fromHex(digits)); };
        row("empty", 204, hex(""));
        row("metadata alone", 204, hex("1a020801"));
        row("version 1 by name", 204, hex(""), ";proto=prometheus.WriteRequest");
        row("version 2", 415, hex(""), ";proto=io.prometheus.write.v2.Request");
        row("zstd", 415, "x", "", "zstd");
        row("not snappy", 400, "plain text");
        row("framed snappy", 400, QByteArray::fromHex("ff060000734e61507059"));
        row("claims 4 GB", 413, QByteArray::fromHex("ffffffff0f00"));
        row("cut off", 400, hex("0a7f0a"));
        row("no name", 400, hex("0a021200"));
        row("a million and one samples", 413, snappyOf(QByteArray::fromHex("0a021200").repeated(1'000'001)));
    }

    void requestsGetTheRightStatus()
    {
        QFETCH(QByteArray, body);
        QFETCH(QByteArray, type);
        QFETCH(QByteArray, encoding);
        const Listening listener;
        QTEST(post(listener.url, {"POST",
                                  "/api/v1/write",
                                  {{"Content-Encoding", encoding.toStdString()}},
                                  type.toStdString(),
                                  body.toStdString()}),
              "status");
        QCOMPARE(listener.rig.status().samples, 0U);
        QCOMPARE(post(listener.url, writeRequest({{"node-00000", wallClock(), 1}})), 204);
    }

    void anAbsentValueIsZero()
    {
        const Listening listener;
        const QByteArray name = "\x0a\x20\x0a\x08__name__\x12\x14rhodes_site_it_power";
        const QByteArray series = name + "\x0a\x0b\x0a\x06object\x12\x01/" + "\x12\x02\x10\x05";
        HttpRequest request = writeRequest({});
        request.body = snappyOf(QByteArray("\x0a") + char(series.size()) + series).toStdString();
        QCOMPARE(post(listener.url, request), 204);
        QCOMPARE(listener.rig.stored("site.it_power"), Values{0});
    }

    void hugeAndCrowdedRequestsAreRefusedUnread()
    {
        const Listening listener;
        const auto head = [](std::size_t bytes) {
            return "POST /api/v1/write HTTP/1.1\r\nHost: x\r\nContent-Length: " +
                   QByteArray::number(qulonglong(bytes)) + "\r\n\r\n";
        };
        std::array<QTcpSocket, 6> sockets;
        QCOMPARE(statusOfRaw(sockets[4], listener.port, head(mostRequestBytes + 1)), 413);
        QCOMPARE(statusOfRaw(sockets[5], listener.port, "GET / HTTP/1.1\r\nHost: x\r\nX: " + QByteArray(1 << 16, 'x')),
                 431);

        for (QTcpSocket& socket : std::span(sockets).first(4)) {
            socket.connectToHost(QHostAddress::LocalHost, listener.port);
            socket.write(head(mostRequestBytes) + QByteArray(mostRequestBytes - 1, 'x'));
        }
        const HttpRequest small = writeRequest({{"node-00000", wallClock(), 1}});
        QVERIFY(eventually([&] { return post(listener.url, small) == 503; }));
        for (QTcpSocket& socket : sockets)
            socket.abort();
        QVERIFY(eventually([&] { return post(listener.url, small) == 204; }));
    }

    void tlsAndTheTokenAreRequired()
    {
        const Certificate certificate;
        const QString token = certificate.folder.write("token", "s3cret\n");
        const Listening listener(QString("token_file: %1, certificate_file: %2, key_file: %3")
                                     .arg(token, certificate.file, certificate.key));
        const std::string url = "https://127.0.0.1:" + std::to_string(listener.port);
        const HttpRequest request = writeRequest({{"node-00000", wallClock(), 1}});
        Access access{.token = {.file = certificate.folder.write("wrong", "s3cres").toStdString()}};
        VERIFY_CONTAINS(errorOf([&] { post(url, request, access); }), "certificate");
        access.caFile = certificate.file.toStdString();
        QCOMPARE(post(url, request, access), 401);
        QCOMPARE(post(url, {.path = "/metrics"}, access), 401);
        QCOMPARE(post(url, {.path = "/healthz"}, access), 200);
        access.token.file = token.toStdString();
        QCOMPARE(post(url, request, access), 204);
        QCOMPARE(listener.rig.status().samples, 1U);
        QVERIFY(!listener.rig.lastError().contains("s3cre"));
    }
};

RHODES_TEST(ReceiverTest)

} // namespace rhodes::test

#include "receiver_test.moc"
