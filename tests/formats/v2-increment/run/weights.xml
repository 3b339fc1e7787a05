<?xml version='1.0' encoding='UTF-8'?>
<EvaluationWeights Version="3" ML-Type="TD-Leaf-Lambda">
  <Parameters>
    <Name>replay</Name>
    <NumWeights>3</NumWeights>
    <Game>noughts</Game>
    <Features>auto</Features>
    <Scale>1.0</Scale>
  </Parameters>
  <Provenance Method="replay" Seed="0" Games="64"/>
  <Weights>
    <Weight Index="0" Name="auto.empty">0.0</Weight>
    <Weight Index="1" Name="auto.own.mark">0.0</Weight>
    <Weight Index="2" Name="auto.other.mark">0.0</Weight>
    <Table Name="auto.cells" Encoding="float64le-zlib-base64">eJxjYKAtAAAAYAAB</Table>
    <Table Name="auto.words" Encoding="float64le-zlib-base64">eJxjYKAvAAAAcAAB</Table>
    <Table Name="auto.windows" Encoding="float64le-zlib-base64">eJztwQEBAAAAgiD/r25IQAEAfBkJAAAB</Table>
  </Weights>
  <Layout>
    <Board Tiling="squares" Rows="4 4 4" Wrap="no">
      <Content Name="empty"/>
      <Content Name="mark" Side="0"/>
      <Content Name="mark" Side="1"/>
    </Board>
    <Symmetry Inputs="0 1 2 3 4 5 6 7 8 9 10 11">8 9 10 11 4 5 6 7 0 1 2 3</Symmetry>
    <Symmetry Inputs="0 1 2 3 4 5 6 7 8 9 10 11">11 10 9 8 7 6 5 4 3 2 1 0</Symmetry>
    <Flip Inputs="0 1 2 3 4 5 6 7 8 9 10 11">0 1 2 3 4 5 6 7 8 9 10 11</Flip>
    <Field Kind="number" Word="12" Shift="1" Low="0" Values="12" Partner="0"/>
    <Window>0 0 0 1 0 2 0 3</Window>
    <Window>0 0 0 1 1 0 1 1</Window>
  </Layout>
  <Witness>0:fd59911d 6:32671054 7:277a2bd0 0:3f336a30 5:9947dce4 11:d2e2aff5 4:d31727cb 3:3a08fef4 9:68a5a1d9 8:dfee24b8 10:f9d0a549</Witness>
</EvaluationWeights>
