<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="3" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>weights</Name>
    <NumWeights>3</NumWeights>
    <Game>nested</Game>
    <Features>auto</Features>
  </Parameters>
  <Weights>
    <Weight Index="0" Name="auto.own.mark">-0.048828125</Weight>
    <Weight Index="1" Name="auto.other.mark">-0.0126953125</Weight>
    <Weight Index="2" Name="auto.empty">0.0234375</Weight>
    <Table Name="auto.cells" Encoding="float64le-zlib-base64">eJw1zzsOwjAQAFHfjCtwDEpKCgoXiAJRECkRiKBAQvidIldD4LduRjNaa+2Ufmec/kgL7GeFHV/zJ9Z6VTy/+AZbfeBOHtxvYz7u65Vex77Yj53ex3v5iCd9xz+414/2xX+Xhflm7qqvzD30Rj/wN9/iWb/zOcZ/L9MXYUEzRQ==</Table>
    <Table Name="auto.words" Encoding="float64le-zlib-base64">eJw1j8sJwCAQBbczW0kRKUByysmDguBBMEg+XdhaSJznZXiDq2/NvrO5H3bDOCbTzP4ie1jxB3khd+YLfsc/+IDP5JO8woZv8roHMz7oXf0Di3qo16An81V7aC98wkf3ApusJ+w=</Table>
    <Table Name="auto.windows" Encoding="float64le-zlib-base64">eJzt00mOVUcUBNC/M7bgJXjI0AMGDDwoIWRZFkL0PUXrhlWwNUREpFR78IlJ1M3672XmrzqXy8/8+z11ubd+d6v9efMvm7+s32z9j83/rR9t/Xnnq783311/2PrHzb9t/rrnX279weZvm/9av9r6182315+2fr35983/rJ9t/fH2O/e9v3679XPf5erznn97Pn+e3/rjrT87+53919db/3TOe86/fnXud+67frD1l+f7Od9X++rjPvfhfL/n+976860/On+f8/davzl/z/P3XZ/7vjv/D5vPfZ9s/en2O/e9Wr/f+rnvr5vP/83rrf+59fN/83DrLzaf/5s763Pf839z53xu/WLrD897zz7r1+cc51z7Hs//zftzj3OvrT/d+pPzPXCSdU7anOyenCSctDnZPThJOGlzsnNyknDS5mTn4CThpDMn24eThJM2J3sPJwknnTnZ5zhJOOl+nKw5STjZ/TlJOOnMye7HScJJm5Odn5Osc9L9ONn5OEk4aXOy/TlJOGlzsvdzknDS5mTPc5L9OGlzst9zknDS5uRyM5xw0ntzknDS5mT34iT7cdLmZOfmJOGkzcnOxUnCSZuT7ctJwknXOdl7OUk46czJnuMk4aQzJ1vnJOGkzUmbk86c7L6cJJx0nZPdh5OEk86c7LycJJy0Odl5OMnMSZuT7cdJRk7anOx9nPQHThJO9nlOEk7anGzmJOFk3wMnWeekzcnuyUnCSZuT3YOThJM2JzsnJwknbU52Dk4STjpzsn04SThpc7L3cJJw0pmTfY6ThJPux8mak4ST3Z+ThJPOnOx+nCSctDnZ+TnJOifdj5Odj5OEkzYn25+ThJM2J3s/JwknbU72PCfZj5M2J/s9JwknbU4uN8MJJ703JwknbU52L06yHydtTnZuThJO2pzsXJwknLQ52b6cJJx0nZO9l5OEk86c7DlOEk46c7J1ThJO2py0OenMye7LScJJ1znZfThJOOnMyc7LScJJm5Odh5PMnLQ52X6cZOSkzcnex0l/4CThZJ/nJOGkzclmThJO9j1wknVO2pzsnpwknLQ52T04SThpc7JzcpJw0uZk5+Ak4aQzJ9uHk4STNid7DycJJ5052ec4STjpfpysOUk42f05STjpzMnux0nCSZuTnZ+TrHPS/TjZ+ThJOGlzsv05SThpc7L3c5Jw0uZkz3OS/Thpc7Lfc5Jw0ubkcjOccNJ7c5Jw0uZk9+Ik+3HS5mTn5iThpM3JzsVJwkmbk+3LScJJ1znZezlJOOnMyZ7jJOGkMydb5yThpM1Jm5POnOy+nCScdJ2T3YeThJPOnOy8nCSctDnZeTjJzEmbk+3HSUZO2pzsfZz0B04STvZ5ThJO2pxs5iThZN8DJ1nnpM3J7slJwkmbk92Dk4STNic7JycJJ21Odg5OEk46c7J9OEk4aXOy93CScNKZk32Ok4ST7sfJmpOEk92fk4STzpzsfpwknLQ52fk5yTon3Y+TnY+ThJM2J9ufk4STNid7PycJJ21O9jwn2Y+TNif7PScJJ21OLjfDCSe9NycJJ21Odi9Osh8nbU52bk4STtqc7FycJJy0Odm+nCScdJ2TvZeThJPOnOw5ThJOOnOydU4STtqctDnpzMnuy0nCSdc52X04STjpzMnOy0nCSZuTnYeTzJy0Odl+nGTkpM3J3sdJf+Ak4WSf5yThpM3JZk4STvY9cJJ1Ttqc7J6cJJy0Odk9OEk4aXOyc3KScNLmZOfgJOGkMyfbh5OEk/b/z8kP/aIQTA==</Table>
  </Weights>
  <Layout>
    <Board Tiling="squares" Rows="9 9 9 9 9 9 9 9 9" Wrap="no">
      <Content Name="mark" Side="0"/>
      <Content Name="mark" Side="1"/>
      <Content Name="empty"/>
    </Board>
    <Symmetry Inputs="0 3 6 1 4 7 2 5 8 9 10 11 12 13 14 15 16 17 18 19 20 21 38 39 40 41 42 43 44 45 62 63 64 65 66 67 68 69 22 23 24 25 26 27 28 29 46 47 48 49 50 51 52 53 70 71 72 73 74 75 76 77 30 31 32 33 34 35 36 37 54 55 56 57 58 59 60 61 78 79 80 81 82 83 84 85">0 9 18 27 36 45 54 63 72 1 10 19 28 37 46 55 64 73 2 11 20 29 38 47 56 65 74 3 12 21 30 39 48 57 66 75 4 13 22 31 40 49 58 67 76 5 14 23 32 41 50 59 68 77 6 15 24 33 42 51 60 69 78 7 16 25 34 43 52 61 70 79 8 17 26 35 44 53 62 71 80</Symmetry>
    <Symmetry Inputs="6 3 0 7 4 1 8 5 2 9 10 11 12 13 62 63 64 65 66 67 68 69 38 39 40 41 42 43 44 45 14 15 16 17 18 19 20 21 70 71 72 73 74 75 76 77 46 47 48 49 50 51 52 53 22 23 24 25 26 27 28 29 78 79 80 81 82 83 84 85 54 55 56 57 58 59 60 61 30 31 32 33 34 35 36 37">72 63 54 45 36 27 18 9 0 73 64 55 46 37 28 19 10 1 74 65 56 47 38 29 20 11 2 75 66 57 48 39 30 21 12 3 76 67 58 49 40 31 22 13 4 77 68 59 50 41 32 23 14 5 78 69 60 51 42 33 24 15 6 79 70 61 52 43 34 25 16 7 80 71 62 53 44 35 26 17 8</Symmetry>
    <Flip Inputs="0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 18 17 19 20 21 22 23 24 26 25 27 28 29 30 31 32 34 33 35 36 37 38 39 40 42 41 43 44 45 46 47 48 50 49 51 52 53 54 55 56 58 57 59 60 61 62 63 64 66 65 67 68 69 70 71 72 74 73 75 76 77 78 79 80 82 81 83 84 85">0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80</Flip>
    <Field Kind="number" Word="82" Shift="0" Low="0" Values="14" Partner="0"/>
    <Field Kind="number" Word="84" Shift="0" Low="-3" Values="8" Partner="1"/>
    <Field Kind="number" Word="85" Shift="0" Low="-3" Values="8" Partner="2"/>
    <Field Kind="number" Word="86" Shift="0" Low="-3" Values="8" Partner="3"/>
    <Field Kind="number" Word="87" Shift="0" Low="-3" Values="8" Partner="4"/>
    <Field Kind="number" Word="88" Shift="0" Low="-3" Values="8" Partner="5"/>
    <Field Kind="number" Word="89" Shift="0" Low="-3" Values="8" Partner="6"/>
    <Field Kind="number" Word="90" Shift="0" Low="-3" Values="8" Partner="7"/>
    <Field Kind="number" Word="91" Shift="0" Low="-3" Values="8" Partner="8"/>
    <Field Kind="number" Word="92" Shift="0" Low="-3" Values="8" Partner="9"/>
    <Window>0 0 0 1 0 2 0 3 0 4</Window>
    <Window>0 0 1 0 2 0 3 0 4 0</Window>
    <Window>0 0 1 1 2 2 3 3 4 4</Window>
    <Window>0 0 1 -1 2 -2 3 -3 4 -4</Window>
    <Window>0 0 0 1 1 0 1 1</Window>
    <Tuples Length="4">0 1 2 82 3 4 5 83 6 7 8 84 27 28 29 85 30 31 32 86 33 34 35 87 54 55 56 88 57 58 59 89 60 61 62 90</Tuples>
    <Tuples Length="4">9 10 11 82 12 13 14 83 15 16 17 84 36 37 38 85 39 40 41 86 42 43 44 87 63 64 65 88 66 67 68 89 69 70 71 90</Tuples>
    <Tuples Length="4">18 19 20 82 21 22 23 83 24 25 26 84 45 46 47 85 48 49 50 86 51 52 53 87 72 73 74 88 75 76 77 89 78 79 80 90</Tuples>
    <Tuples Length="3">82 83 84 85 86 87 88 89 90</Tuples>
    <Tuples Length="4">0 9 18 82 3 12 21 83 6 15 24 84 27 36 45 85 30 39 48 86 33 42 51 87 54 63 72 88 57 66 75 89 60 69 78 90</Tuples>
    <Tuples Length="4">1 10 19 82 4 13 22 83 7 16 25 84 28 37 46 85 31 40 49 86 34 43 52 87 55 64 73 88 58 67 76 89 61 70 79 90</Tuples>
    <Tuples Length="4">2 11 20 82 5 14 23 83 8 17 26 84 29 38 47 85 32 41 50 86 35 44 53 87 56 65 74 88 59 68 77 89 62 71 80 90</Tuples>
    <Tuples Length="3">82 85 88 83 86 89 84 87 90</Tuples>
    <Tuples Length="4">0 10 20 82 3 13 23 83 6 16 26 84 27 37 47 85 30 40 50 86 33 43 53 87 54 64 74 88 57 67 77 89 60 70 80 90</Tuples>
    <Tuples Length="3">82 86 90</Tuples>
    <Tuples Length="4">2 10 18 82 5 13 21 83 8 16 24 84 29 37 45 85 32 40 48 86 35 43 51 87 56 64 72 88 59 67 75 89 62 70 78 90</Tuples>
    <Tuples Length="3">84 86 88</Tuples>
    <Tuples Length="5">0 1 9 10 82 3 4 12 13 83 6 7 15 16 84 27 28 36 37 85 30 31 39 40 86 33 34 42 43 87 54 55 63 64 88 57 58 66 67 89 60 61 69 70 90</Tuples>
    <Tuples Length="5">1 2 10 11 82 4 5 13 14 83 7 8 16 17 84 28 29 37 38 85 31 32 40 41 86 34 35 43 44 87 55 56 64 65 88 58 59 67 68 89 61 62 70 71 90</Tuples>
    <Tuples Length="5">9 10 18 19 82 12 13 21 22 83 15 16 24 25 84 36 37 45 46 85 39 40 48 49 86 42 43 51 52 87 63 64 72 73 88 66 67 75 76 89 69 70 78 79 90</Tuples>
    <Tuples Length="5">10 11 19 20 82 13 14 22 23 83 16 17 25 26 84 37 38 46 47 85 40 41 49 50 86 43 44 52 53 87 64 65 73 74 88 67 68 76 77 89 70 71 79 80 90</Tuples>
  </Layout>
  <Witness>0:f5a03d36 49:965afbd7 42:23e69d56 54:69a4a66e 4:25ffe16d 44:bb3905b8 78:19ea1ae1 59:9d0ac9ce 53:6b35d88e 77:3ab4ac92 50:5870dd33 46:36f994af 17:e00a3f56 73:21d7821f 13:eab1718a 37:232d8e8c 16:4a1e5984 64:73af471f 14:df945ac4 48:7635a753 35:c2ab1325 80:8d692ea6 79:1abc5a53 66:d2eefdba 31:4650a027 36:3a1ee8b1 1:da82fd9a 11:64ec399e 25:26b01e99 69:f4d5c29a 55:b6237eba 12:c12ac833 30:de4fcda7 29:ba7cf654 21:1bf4292f 34:764f18a3 68:5f36da5c 52:1e14888e 71:6fc84b67 75:eeaab5bd 27:b7f3ee75 8:94c95a4c 76:bf945a14 38:af0b66c7 18:3b943bd8 7:76a70b97 70:5bc10461 67:161ad99a 65:b504ea5e 26:fce2ecef 72:718a59a3 6:923fcfd6 60:2c0ce44d 58:6bc8b026 19:8b058bff 15:82cfb1fb 61:f4da59d0 10:ba5f4f2b 9:34e22b29 24:bb4b1bb9 56:57eb90dc 20:d1a885da 23:47a65848 22:9365b291 57:5fb68c14</Witness>
  <Network Width="8">
    <Table Name="hidden" Encoding="float64le-zlib-base64">eJzt0bttgkEUROHtjFZcgkNCAgICAoQQQggh3q8m3JrlO2eDrcDJmeRq1vjfvfpa+8vnp0abTjLv9BX9RN/Tt/QLfUF/0r/ob+aM8xt9TT/SD/QN/Uqf01/0nhfnc86v9A39QD/S1/Qbfdbf19/LfHK+oF/oW/qefqKv6Hf6lP6hfzMfnC/pZ/qOvqOf6Uv6o3+nf1envF+nik6ZOvE9nfJunSo6ZerEd3TKe3Wq6JSpE/+vU96pU0WnTJ34P53yPp0qOmXqxO91yrt0quiUqRO/0ynv0Sl761TRib/rlHfolH11qujEuU65X6fsqVNFJ7pOuVen7KdTRSemTrlPp+ylU0WnNkQn7tUp++lU0YmpU+7TKXvpVNGpDdGJe3XKfjpVdGLqlPt0yl46VXRqQ3TiXp2yn04VnZg65T6dspdOFZ3aEJ24V6fsp1NFJ6ZOuU+n7KVTRac2RCfu1Sn7/ZvTLwMN9rc=</Table>
    <Table Name="bias" Encoding="float64le-zlib-base64">eJxjYACBB/YMZNIAC2cI+Q==</Table>
    <Table Name="output" Encoding="float64le-zlib-base64">eJybNRMEbu6fBaYv7jcxBoHD+xeA+TP3zwBTO+3PQIB9Ghhcg9L37AGl+SNb</Table>
  </Network>
</EvaluationWeights>
