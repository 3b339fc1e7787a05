<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="2" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>weights</Name>
    <NumWeights>0</NumWeights>
    <Game size="3" misere="0">heaps</Game>
    <Features>auto</Features>
  </Parameters>
  <Weights>
    <Table Name="auto.words" Encoding="float64le-zlib-base64">eJwBkAJv/aGzuygNHtY/H2gEIrJK6j8K/OWM4SXVPweWtGW72fS/80nT3az47D9HcYSnZpHcP3VSK424LuG/ImGU/oSY4j/uL6l1J1XXP1LidBsR09I/L7K4U7ganT/2kLk7rH7hP7SvVSkIkee/W19psTvaxL+XwC72Ctvev4ssU4i/KeM/R7QfwXRWpD8c7TiFnLfSv585SeVkBem/hI2PcdZ10L+R9Vr42KyAP1tgPF56o9G/4W8cQny09D/ZOKX0ihvwP7NoKvR1sAXAdkUS9GU5/r+rsdCR7l7Gvxnvme4qBdu/JlKjW6dYyz9wBTl9NNHLPzQq+XFV8QBA/ceDSNbK8b+4pBoxrirYv+gD+6OYVwBASjBde8qx5D8pAnGt0DflPy2qin29cuC/VMsCEoRe+r8DuNUXfG/FP4Av/+VY6Ls/tYpa6Duj87/gSQMp/tzlv03bT2B0cbK/WXJ8wWc77r/Frxp6OCi5v5brTWCTcbg/c5mu+Fs4oj+lUlaQijPgv+xCzPT7/+I/lGR9j3CE7D+/ycVTx4jUPy6uZyjxLuq/p97cDLJp5z+PFwfwywvgvxNM73IVIuw/DAz8jwom8b+NfFa5UEPtP59OrKWDi5S/EnHOHeD687/sEpXP7RbUv3j77DtLs6s/0vkVzml10T+Tg2TKFW7vv+694MzMt/G/ns2uaPyLyT951frIOd/dv/jwM0IMJc4/S/u24vtN6D+RkIjcbmH6v/7JOxjlR9A/fGIrayeY8z97NZAIrgrTv+gBxGwx8um/1FWLpWES6D/hipm8dzjQPxnzQPkSq+w/IhUvogMY1r9+CAQUh7X3v9SMpFyqKby/1280znKI3L83IXDnc8/oP60Imw/2yMg/a3dhsQ==</Table>
  </Weights>
  <Layout>
    <Field Kind="number" Word="0" Shift="0" Low="0" Values="2" Partner="0"/>
    <Field Kind="number" Word="1" Shift="0" Low="0" Values="23" Partner="1"/>
    <Field Kind="number" Word="2" Shift="0" Low="0" Values="22" Partner="2"/>
    <Field Kind="number" Word="3" Shift="0" Low="0" Values="11" Partner="3"/>
    <Field Kind="number" Word="4" Shift="0" Low="0" Values="11" Partner="4"/>
    <Field Kind="number" Word="5" Shift="0" Low="0" Values="11" Partner="5"/>
  </Layout>
  <Witness>0:eb6e2844 9:81b374a0 9:3e1f37a9 1:ab1bb30f 6:55bc21fa 11:d359cbef 10:09568f18 5:074529ba 3:0ea30859 5:d79ce29a 3:16794589</Witness>
</EvaluationWeights>
